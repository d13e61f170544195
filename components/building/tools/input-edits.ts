// Edits that keep an input together with its binding, its approval rule and its place in the request.
import type { Binding } from "@/lib/core/definitions/tool";
import { placementOf, propertiesOf } from "@/lib/core/tools/tool-rules";
import type { FieldMove } from "../../schema/field-list";
import { readSchemaText } from "../../schema/schema-text";
import { ruleWithInputMoved } from "./editor/rule-fields";
import type { ToolForm } from "./tool-form";

function rekeyed<Value>(record: Record<string, Value> = {}, { from, to }: FieldMove) {
  const entries = Object.entries(record).flatMap(([name, value]): [string, Value][] => {
    if (name === from) return to === undefined ? [] : [[to, value]];
    return name === to ? [] : [[name, value]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const withBinding = (
  { bindings }: ToolForm,
  input: string,
  binding: Binding | undefined,
): Partial<ToolForm> => ({
  bindings: binding ? { ...bindings, [input]: binding } : rekeyed(bindings, { from: input }),
});

export function withInputMoved(form: ToolForm, move: FieldMove): Partial<ToolForm> {
  const { action } = form;
  const { from, to } = move;
  const moved = { bindings: rekeyed(form.bindings, move), ...ruleWithInputMoved(form, move) };
  if (action.kind !== "http") return moved;
  const keepsPath = to === undefined || placementOf(action, from).name !== undefined;
  const path = keepsPath ? action.path : action.path.split(`{${from}}`).join(`{${to}}`);
  return { ...moved, action: { ...action, inputs: rekeyed(action.inputs, move), path } };
}

function namesIn(schemaText: string): string[] | undefined {
  const { schema } = readSchemaText(schemaText);
  return schema && Object.keys(propertiesOf(schema));
}

/**
 * Guesses a rename from two versions of the schema's text. A rename looks the same as a replacement, so nothing is
 * guessed for a bound input.
 */
function guessedRename({ schemaText: old, bindings = {} }: ToolForm, schemaText: string): FieldMove | undefined {
  const [before = [], after = []] = [namesIn(old), namesIn(schemaText)];
  const [[from, alsoGone], [to, alsoNew]] = [
    before.filter((name) => !after.includes(name)),
    after.filter((name) => !before.includes(name)),
  ];
  if (from === undefined || to === undefined || alsoGone || alsoNew) return undefined;
  return [from, to].some((name) => Object.hasOwn(bindings, name)) ? undefined : { from, to };
}

/**
 * The edit for a new schema. The field list passes `move`. If a text edit drops a bound input, `UnlistedBindings` asks
 * the user.
 */
export const withSchemaText = (
  form: ToolForm,
  schemaText: string,
  move = guessedRename(form, schemaText),
): Partial<ToolForm> => ({ schemaText, ...(move && withInputMoved(form, move)) });
