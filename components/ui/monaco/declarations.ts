import { javascriptDefaults, ScriptTarget } from "monaco-editor/languages/features/typescript/register";

/** The code is a function's body, where `return` and `await` are allowed. */
const ALLOWED_AT_THE_TOP = [1108, 1375, 1378];

// No DOM library, since the sandbox has no `fetch` or `document` to offer.
javascriptDefaults.setCompilerOptions({
  target: ScriptTarget.ESNext,
  lib: ["esnext"],
  allowJs: true,
  checkJs: true,
  allowNonTsExtensions: true,
});
javascriptDefaults.setDiagnosticsOptions({
  noSuggestionDiagnostics: true,
  diagnosticCodesToIgnore: ALLOWED_AT_THE_TOP,
});

export const declare = (content: string): void =>
  javascriptDefaults.setExtraLibs([{ content, filePath: "input.d.ts" }]);
