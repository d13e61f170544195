import { DEFAULT_BASE_PROMPT, PLACEHOLDER, type Placeholder } from "../core/base-prompt";
import type { Agent } from "../core/definitions/agent";
import type { NamedTool } from "../core/definitions/tool";
import { stringifyJson } from "../core/json";
import { DEFAULTS } from "../core/limits";
import { BUILT_IN } from "../core/tool-rules";
import { definitionsOf, describable } from "./definitions";
import { estimateTokens } from "./tokens";
import { SEARCH_TOOL } from "./tool-search";

const MAX_OVERVIEW_TAGS = 60;

const COMMAND_FORMAT = `# How to reply
Reply with exactly one JSON object and nothing else:
{"thoughts":{"reasoning":"what you know, step by step","plan":"what remains to do","criticism":"what could be wrong"},"command":{"name":"a type's name","body":{}}}

"body" must fit the type that "name" names. Send one command, then wait: its result arrives as {"commandName","commandResponse"}, with "isError":true if it failed. Two commands end your turn:

// Gives the user your final answer.
type ${BUILT_IN.finish} = { answer: ANSWER }
// Asks the user for something that no tool can tell you.
type ${BUILT_IN.askUser} = { question: string }`;

const NATIVE_FORMAT = `# How to reply
Say in a sentence why you are calling a tool. When you are done, or need something from the user, reply without a call.`;

/** Too many definitions cost tokens and confuse a model, so past a threshold it searches for them instead. */
export function needsSearch(agent: Agent, tools: NamedTool[]): boolean {
  const { searchAboveTools = DEFAULTS.searchAboveTools, searchAboveTokens = DEFAULTS.searchAboveTokens } = agent;
  if (tools.length > searchAboveTools) return true;
  return tools.length > 1 && estimateTokens(stringifyJson(tools.map(describable))) > searchAboveTokens;
}

function overviewOf(tools: NamedTool[]): string {
  const byTag = new Map<string, string[]>();
  for (const { name, tags } of tools) {
    for (const tag of tags) byTag.get(tag)?.push(name) ?? byTag.set(tag, [name]);
  }
  const lines = [...byTag]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_OVERVIEW_TAGS)
    .map(([tag, names]) => `- ${tag}: ${names.length}, such as ${names.slice(0, 3).join(", ")}`);
  return `You have ${tools.length} tools, too many to list. Find those you need with ${SEARCH_TOOL.name}, then call them. By tag:\n${lines.join("\n")}`;
}

async function toolsSection(agent: Agent, tools: NamedTool[]): Promise<string> {
  if (tools.length === 0) return "";
  const searches = needsSearch(agent, tools);
  const listed = searches ? [SEARCH_TOOL] : tools.map(describable);
  // In the native protocol the request itself carries the definitions.
  const definitions = agent.protocol === "command" ? await definitionsOf(listed) : [];
  const parts = [...(searches ? [overviewOf(tools)] : []), ...definitions];
  return parts.length > 0 ? `# Tools\n${parts.join("\n\n")}` : "";
}

async function formatSection({ protocol, outputSchema: schema }: Agent): Promise<string> {
  const format =
    protocol === "command" ? COMMAND_FORMAT.replace("ANSWER", schema ? "Answer" : "string") : NATIVE_FORMAT;
  if (!schema) return format;
  const [answer] = await definitionsOf([{ name: "Answer", description: "", schema }]);
  return `${format}\n\nYour final answer must be JSON of this type, with no other text:\n${answer}`;
}

/** It holds nothing that varies between runs, so providers can cache it. */
export async function systemPromptOf(name: string, agent: Agent, tools: NamedTool[]): Promise<string> {
  const values: Record<Placeholder, string> = {
    name,
    role: agent.role,
    tools: await toolsSection(agent, tools),
    format: await formatSection(agent),
  };
  const base = agent.basePrompt ?? DEFAULT_BASE_PROMPT;
  const placed = [...base.matchAll(PLACEHOLDER)].map(([, placeholder]) => placeholder);
  // The loop cannot work without these two, so a base prompt that omits them gets them at its end.
  const omitted = ["tools", "format"].filter((placeholder) => !placed.includes(placeholder));
  return [base, ...omitted.map((placeholder) => `{{${placeholder}}}`)]
    .join("\n\n")
    .replace(/\{\{\s*tools\s*\}\}\n*/g, (text) => (values.tools ? text : ""))
    .replace(PLACEHOLDER, (_, placeholder: Placeholder) => values[placeholder])
    .trim();
}
