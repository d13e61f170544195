import { propertiesOf } from "@/lib/core/tool-rules";
import { readSchemaText } from "../schema/schema-text";
import type { ToolForm } from "./tool-form";

function namesIn(schemaText: string): string[] | undefined {
  const { schema } = readSchemaText(schemaText);
  return schema && Object.keys(propertiesOf(schema));
}

/** The edit for a new schema. Where it renames one input, that input's place in the request and its binding follow. */
export function withSchemaText({ schemaText: old, action, bindings }: ToolForm, schemaText: string): Partial<ToolForm> {
  const [before = [], after = []] = [namesIn(old), namesIn(schemaText)];
  const [[from, alsoGone], [to, alsoNew]] = [
    before.filter((name) => !after.includes(name)),
    after.filter((name) => !before.includes(name)),
  ];
  if (from === undefined || to === undefined || alsoGone || alsoNew) return { schemaText };

  const rekeyed = <Value>(record?: Record<string, Value>) =>
    record && Object.fromEntries(Object.entries(record).map(([name, value]) => [name === from ? to : name, value]));
  return {
    schemaText,
    bindings: rekeyed(bindings),
    action:
      action.kind === "http"
        ? { ...action, inputs: rekeyed(action.inputs), path: action.path.split(`{${from}}`).join(`{${to}}`) }
        : action,
  };
}
