import Editor, { loader } from "@monaco-editor/react";
import metaSchema from "ajv/dist/refs/json-schema-draft-07.json";
import * as monaco from "monaco-editor/editor";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/javascript/register";
import { jsonDefaults } from "monaco-editor/languages/features/json/register";
import { useTheme } from "next-themes";
import { useEffect, useId } from "react";
import { flushSync } from "react-dom";
import { Loading } from "../states";
import { declare } from "./declarations";

// Left to itself, the loader fetches Monaco from a CDN.
loader.config({ monaco });

self.MonacoEnvironment = {
  getWorker(_, language) {
    if (language === "json") return new Worker(new URL("./json.worker.ts", import.meta.url));
    if (language === "javascript") return new Worker(new URL("./ts.worker.ts", import.meta.url));
    return new Worker(new URL("./editor.worker.ts", import.meta.url));
  },
};

jsonDefaults.setDiagnosticsOptions({
  validate: true,
  schemaValidation: "error",
  schemaRequest: "ignore",
  comments: "error",
  enableSchemaRequest: false,
  schemas: [{ uri: "reins:json-schema", fileMatch: ["*.schema.json"], schema: metaSchema }],
});

for (const [name, base, background, numbers] of [
  ["light", "vs", "#ffffff", "#61616f"],
  ["dark", "vs-dark", "#1b1b21", "#a0a0b0"],
] as const) {
  monaco.editor.defineTheme(`reins-${name}`, {
    base,
    inherit: true,
    rules: [],
    colors: { "editor.background": background, "editorLineNumber.foreground": numbers },
  });
}

const KINDS = {
  schema: { language: "json", ending: "schema.json" },
  javascript: { language: "javascript", ending: "js" },
};

export type CodeEditorProps = {
  label: string;
  kind: keyof typeof KINDS;
  value: string;
  /** TypeScript that says what the JavaScript may use. */
  declarations?: string;
  onChange(text: string): void;
};

export default function MonacoEditor({ label, kind, value, declarations, onChange }: CodeEditorProps) {
  useEffect(() => {
    if (declarations) declare(declarations);
  }, [declarations]);
  const { language, ending } = KINDS[kind];
  return (
    <Editor
      path={`${useId()}.${ending}`}
      language={language}
      theme={useTheme().resolvedTheme === "dark" ? "reins-dark" : "reins-light"}
      value={value}
      // If `value` lagged behind fast typing, the editor would be reset to it.
      onChange={(text = "") => flushSync(() => onChange(text))}
      loading={<Loading />}
      options={{
        ariaLabel: label,
        fontFamily: '"JetBrains Mono Variable", monospace',
        fontSize: 12,
        tabSize: 2,
        tabFocusMode: true,
        minimap: { enabled: false },
        stickyScroll: { enabled: false },
        bracketPairColorization: { enabled: false },
        unicodeHighlight: { ambiguousCharacters: false },
        lineNumbersMinChars: 3,
        lineDecorationsWidth: 6,
        folding: false,
        wordWrap: "on",
        padding: { top: 8, bottom: 8 },
        renderLineHighlight: "none",
        overviewRulerBorder: false,
        scrollBeyondLastLine: false,
        scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 8 },
        fixedOverflowWidgets: true,
        quickSuggestions: { strings: true, other: true },
      }}
    />
  );
}
