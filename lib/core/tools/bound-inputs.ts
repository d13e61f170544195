// A binding refers to its input by name, so editing the schema can leave a binding without an input.
import type { Binding, Tool } from "../definitions/tool";
import { propertiesOf } from "./tool-rules";

type Inputs = Pick<Tool, "inputSchema" | "bindings">;

export const suppliedBy = (binding: Binding): string =>
  "value" in binding ? "has a fixed value" : "secret" in binding ? "is a secret" : "is supplied by the caller";

/** Whether the value differs from run to run, so that a run can lack it. */
export const isFromCaller = (binding: Binding): boolean => !("value" in binding || "secret" in binding);

/** The bound inputs that the schema does not list. They are still sent. */
export const unlistedBindings = ({ inputSchema, bindings = {} }: Inputs): [string, Binding][] =>
  Object.entries(bindings).filter(([input]) => !Object.hasOwn(propertiesOf(inputSchema), input));

const orphanMessage = ([input, binding]: [string, Binding]): string =>
  `${input} ${suppliedBy(binding)}, and is no longer among the inputs. If it was renamed, move its binding to the new name, or the model would fill it in. If it was removed, remove its binding, or it would still be sent.`;

const spelling = (input: string) => input.replace(/[\s_-]/g, "").toLowerCase();

/**
 * A binding without an input is allowed, with two exceptions that suggest a mistake: the `stored` tool had that input,
 * or the model gets an input with nearly the same name.
 */
export function problemWithBindings(tool: Inputs, stored: Inputs | undefined): string | undefined {
  const { bindings = {} } = tool;
  const open = Object.keys(propertiesOf(tool.inputSchema)).filter((input) => !Object.hasOwn(bindings, input));
  const spellings = new Set(open.map(spelling));
  const wasListed = (input: string) =>
    stored?.bindings && Object.hasOwn(stored.bindings, input) && Object.hasOwn(propertiesOf(stored.inputSchema), input);
  const orphan = unlistedBindings(tool).find(([input]) => wasListed(input) || spellings.has(spelling(input)));
  return orphan && orphanMessage(orphan);
}
