import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { directionOf } from "./direction";
import { fixUnspaced } from "./unspaced-markdown";

type Node = NonNullable<ExtraProps["node"]>["children"][number];

const textOf = (node: Node): string => (node.type === "element" ? node.children.map(textOf).join(" ") : node.value);

/** Each paragraph, list and table runs in the direction of its own language. */
const directBlocks = () => (root: { children: Node[] }) => {
  for (const block of root.children)
    if (block.type === "element") block.properties.dir = block.tagName === "pre" ? "ltr" : directionOf(textOf(block));
};

const COMPONENTS: Components = {
  // Loading an image would send its address, and whatever a poisoned tool result put there, to another server.
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  ),
  table: ({ dir, children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which must be possible by keyboard.
    <div dir={dir} tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
};

export const MarkdownRenderer = ({ children }: { children: string }) => (
  <div dir={directionOf(children)} className="markdown">
    <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={[directBlocks]} components={COMPONENTS}>
      {fixUnspaced(children)}
    </ReactMarkdown>
  </div>
);
