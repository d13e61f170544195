import clsx from "clsx";
import dynamic from "next/dynamic";
import { Loading } from "../states";
import type { CodeEditorProps } from "./monaco-editor";

// Monaco is over a megabyte, so it is fetched only where it is shown.
const MonacoEditor = dynamic(() => import("./monaco-editor"), { ssr: false, loading: Loading });

export function CodeEditor({ className = "h-72", ...props }: CodeEditorProps & { className?: string }) {
  return (
    // Without `nokey`, a canvas on the same page would swallow spaces typed here.
    <div
      dir="ltr"
      className={clsx("nokey relative min-w-0 overflow-hidden rounded-md border border-edge/70 bg-raised", className)}
    >
      <div className="absolute inset-0 flex">
        <MonacoEditor {...props} />
      </div>
    </div>
  );
}
