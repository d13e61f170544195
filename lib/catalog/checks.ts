import { PLACEHOLDER, PLACEHOLDERS } from "../core/base-prompt";
import type { Agent } from "../core/definitions/agent";
import type { NamedTool } from "../core/definitions/tool";
import { Refusal } from "../core/refusal";
import { BUILT_IN, pathInputsOf, placementOf, propertiesOf } from "../core/tool-rules";
import { describable } from "../prompt/definitions";
import { identifierOf } from "../prompt/names";
import type { Catalog } from "../store/catalog";
import { inThread } from "../threads/pool";

const invalid = (message: string) => new Refusal("invalid_input", message);

/** Refuses a tool that could not be rendered or called, and otherwise returns its entry in a prompt. */
export async function checkTool(tool: NamedTool): Promise<string> {
  const described = await inThread("describeChecked", describable(tool));
  if ("problem" in described) throw invalid(`The input schema is not valid: ${described.problem}.`);
  const trimProblem = tool.trim && (await inThread("problemWithTrim", tool.trim));
  if (trimProblem) throw invalid(`The trim expression is not valid: ${trimProblem}.`);

  const { action } = tool;
  if (action.kind === "http" && tool.inputSchema.properties) {
    const inputs = Object.keys({ ...propertiesOf(tool.inputSchema), ...tool.bindings });
    const inPath = inputs.filter((input) => placementOf(action, input).in === "path");
    const filled = inPath.map((input) => placementOf(action, input).name ?? input);
    const unfilled = pathInputsOf(action.path).find((placeholder) => !filled.includes(placeholder));
    if (unfilled) throw invalid(`The path has {${unfilled}}, but no input named ${unfilled} goes there.`);
    const lost = filled.find((input) => !action.path.includes(`{${input}}`));
    if (lost) throw invalid(`The input ${lost} is set to go in the path, but the path has no {${lost}}.`);
  }
  return described.definition;
}

/** A model sees a tool under its TypeScript name, so no two tools may share one. */
export function checkToolName(catalog: Catalog, name: string, formerName = name): void {
  if (Object.values<string>(BUILT_IN).includes(name))
    throw invalid(`${name} is a built-in command. Choose another name.`);
  const identifier = identifierOf(name);
  const twin = catalog.list("tool").find((tool) => tool.name !== formerName && identifierOf(tool.name) === identifier);
  if (twin)
    throw new Refusal(
      "conflict",
      `A model could not tell "${name}" from the tool "${twin.name}". Choose another name.`,
    );
}

export async function checkAgent({ basePrompt = "", outputSchema }: Agent): Promise<void> {
  const unknown = [...basePrompt.matchAll(PLACEHOLDER)].find(([, name = ""]) => !Object.hasOwn(PLACEHOLDERS, name));
  if (unknown) {
    const known = Object.keys(PLACEHOLDERS).map((name) => `{{${name}}}`);
    throw invalid(`The base prompt has ${unknown[0]}, which is not a placeholder. There are: ${known.join(", ")}.`);
  }
  const problem = outputSchema && (await inThread("problemWithSchema", outputSchema));
  if (problem) throw invalid(`The output schema is not valid: ${problem}.`);
}
