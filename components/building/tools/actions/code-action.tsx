import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ActionOf } from "@/lib/core/definitions/actions";
import { SOURCE_LIMITS } from "@/lib/core/limits";
import { api } from "../../../data/api";
import { useDebounced } from "../../../data/use-debounced";
import { schemaOfText } from "../../../schema/schema-text";
import { CodeEditor } from "../../../ui/monaco/code-editor";
import type { ToolEditProps } from "../tool-form";

export function CodeAction({ action, form, edit }: ToolEditProps & { action: ActionOf<"code"> }) {
  const schemaText = useDebounced(form.schemaText);
  // Rendered without the tool's bindings, since the code also gets the inputs that the model does not see.
  const type = useQuery({
    queryKey: ["input-type", schemaText],
    queryFn: () =>
      api.previews.tool({
        tool: {
          name: "Input",
          description: "",
          inputSchema: schemaOfText(schemaText),
          action: { kind: "fixed", reply: "" },
        },
      }),
    placeholderData: keepPreviousData,
  }).data?.definition;
  return (
    <>
      <CodeEditor
        label="Code"
        kind="javascript"
        declarations={`${type ?? "type Input = any"}\ndeclare const input: Input;`}
        value={action.code}
        onChange={(code) => edit({ action: { ...action, code } })}
      />
      <p className="text-xs text-muted">
        JavaScript, for calculations. It cannot reach the network or files, and has{" "}
        {(form.timeoutMs ?? SOURCE_LIMITS.codeMs) / 1000} seconds and {SOURCE_LIMITS.codeBytes / 2 ** 20} MB.
      </p>
    </>
  );
}
