import type { Model } from "../../core/definitions/model";
import type { ChoiceQuestion } from "../../core/definitions/test";
import type { NamedTool } from "../../core/definitions/tool";
import { ReinsError } from "../../core/errors";
import { isObject, stringifyJson, tryParseJson } from "../../core/json/json";
import { askOnce } from "../../engine/models/ask-once";

const MAX_TOOLS = 40;

const INSTRUCTIONS = `You write questions that test whether an AI agent picks the right tool. You are given its role and its tools.
For each tool, write 3 messages that a real user might send and for which that tool is the right first call. Vary their wording, and avoid the words of the description. Then write 3 that need no tool.
Write in the language of the descriptions. Reply with JSON Lines alone, one {"question":"…","expected":"the tool's name, or none"} on each line.`;

/** Questions written and labelled by a model, each marked so. Lines that name no tool of the agent are dropped. */
export async function draftQuestions(
  model: Model & { name: string },
  role: string,
  tools: NamedTool[],
): Promise<ChoiceQuestion[]> {
  if (tools.length > MAX_TOOLS)
    throw new ReinsError(
      "too_large",
      `Questions can be drafted for up to ${MAX_TOOLS} tools, and this agent has ${tools.length}.`,
    );
  const reply = await askOnce(
    model,
    INSTRUCTIONS,
    stringifyJson({ role, tools: tools.map(({ name, description }) => ({ name, description })) }),
  );
  const questions = reply.split("\n").flatMap((line): ChoiceQuestion[] => {
    const row = tryParseJson(line.replace(/,\s*$/, ""));
    if (!isObject(row) || typeof row.question !== "string" || !row.question.trim()) return [];
    const expected = row.expected === "none" ? null : tools.find(({ name }) => name === row.expected)?.name;
    return expected === undefined ? [] : [{ text: row.question, expected, draftedBy: model.name }];
  });
  if (questions.length === 0)
    throw new ReinsError("upstream_failed", `${model.name} wrote no usable question. Try again, or try another model.`);
  return questions;
}
