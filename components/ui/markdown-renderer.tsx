import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const COMPONENTS: Components = {
  // Loading an image would send its address, and whatever a poisoned tool result put there, to another server.
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  ),
};

export const MarkdownRenderer = ({ children }: { children: string }) => (
  <div dir="auto" className="markdown">
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
      {children}
    </ReactMarkdown>
  </div>
);
