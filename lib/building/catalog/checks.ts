import type { Agent } from "../../core/definitions/agent";
import { PLACEHOLDER, PLACEHOLDERS } from "../../core/definitions/base-prompt";
import type { NamedTool, Tool } from "../../core/definitions/tool";
import { invalid } from "../../core/errors";
import { problemWithAction } from "../../core/tools/action-problems";
import { problemWithBindings } from "../../core/tools/bound-inputs";
import { BUILT_IN } from "../../core/tools/tool-rules";
import { describable } from "../../engine/prompt/tools/definitions";
import { inThread } from "../../platform/threads/pool";

/** Refuses a tool that could not be rendered or called, and otherwise returns its entry in a prompt. */
export async function checkTool(tool: NamedTool): Promise<string> {
  const described = await inThread("describeChecked", describable(tool));
  if ("problem" in described) throw invalid(`The input schema is not valid: ${described.problem}.`);
  const trimProblem = tool.trim && (await inThread("problemWithTrim", tool.trim));
  if (trimProblem) throw invalid(`The trim expression is not valid: ${trimProblem}.`);
  const ruleProblem = tool.confirmWhen && (await inThread("problemWithTrim", tool.confirmWhen));
  if (ruleProblem) throw invalid(`The approval rule is not valid: ${ruleProblem}.`);

  const problem = problemWithAction(tool);
  if (problem) throw invalid(problem);
  return described.definition;
}

/** Refuses an edit that would let the model fill a bound input, or that would keep sending a removed input. */
export function checkBindings(tool: Tool, stored: Tool | undefined): void {
  const problem = problemWithBindings(tool, stored);
  if (problem) throw invalid(problem);
}

export function checkToolName(name: string): void {
  if (Object.values<string>(BUILT_IN).includes(name))
    throw invalid(`${name} is a built-in command. Choose another name.`);
}

export async function checkAgent({ basePrompt = "", outputSchema }: Agent): Promise<void> {
  const unknown = [...basePrompt.matchAll(PLACEHOLDER)].find(([, name = ""]) => !Object.hasOwn(PLACEHOLDERS, name));
  if (unknown) {
    const known = Object.keys(PLACEHOLDERS).map((name) => `{{${name}}}`);
    throw invalid(`The base prompt has ${unknown[0]}, which is not a placeholder. There are: ${known.join(", ")}.`);
  }
  await checkOutputSchema(outputSchema);
}

export async function checkOutputSchema(outputSchema: Agent["outputSchema"]): Promise<void> {
  const problem = outputSchema && (await inThread("problemWithSchema", outputSchema));
  if (problem) throw invalid(`The output schema is not valid: ${problem}.`);
}
