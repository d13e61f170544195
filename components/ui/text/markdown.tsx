import { lazy, Suspense } from "react";
import { directionOf } from "./direction";

// The parser is a tenth of the agent page's script, and is not needed until there is an answer.
const Renderer = lazy(async () => ({ default: (await import("./markdown-renderer")).MarkdownRenderer }));

export const Markdown = ({ children }: { children: string }) => (
  <Suspense
    fallback={
      <p dir={directionOf(children)} className="leading-relaxed whitespace-pre-wrap wrap-anywhere">
        {children}
      </p>
    }
  >
    <Renderer>{children}</Renderer>
  </Suspense>
);
