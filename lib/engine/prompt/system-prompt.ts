import type { Agent } from "../../core/definitions/agent";
import { DEFAULT_BASE_PROMPT, PLACEHOLDER, type Placeholder } from "../../core/definitions/base-prompt";
import type { NamedTool } from "../../core/definitions/tool";
import { type JsonObject, stringifyJson } from "../../core/json/json";
import { DEFAULTS } from "../../core/limits";
import { BUILT_IN } from "../../core/tools/tool-rules";
import { estimateTokens } from "./tokens";
import { definitionsOf, describable } from "./tools/definitions";
import { SEARCH_TOOL } from "./tools/tool-search";

const MAX_OVERVIEW_TAGS = 60;

const example = (plan: string, name: string, body: JsonObject) =>
  stringifyJson({ thoughts: { plan }, command: { name, body } });

// Small models copy a placeholder or an example's tool name, so each example is a real reply with a built-in command.
// The prompt asks for a plan, because they invent the answer when asked for an explanation. It does not ask for
// reasoning, which Claude may refuse to write out.
const ONE_COMMAND =
  "Reply with one JSON object that holds a short plan and one command. Use the tool that does what the user asks, or a step of it.";
const COMMAND_FORMAT = `${ONE_COMMAND} If no tool does, use ${BUILT_IN.finish}:
${example(`Use ${BUILT_IN.finish}, since no tool gives recipes.`, BUILT_IN.finish, { answer: "I cannot look that up." })}`;
const TYPED_COMMAND_FORMAT = `${ONE_COMMAND} End with ${BUILT_IN.finish}. If something is missing, ask:
${example(`Use ${BUILT_IN.askUser}, since no order is named.`, BUILT_IN.askUser, { question: "Which order?" })}`;

// Chats stream the reply's text to the user, so the model must not write notes to itself there.
const NATIVE_FORMAT = "All text that you write is shown to the user.";

const endingsOf = ({ outputSchema }: Agent) => [
  `// Gives the user your final answer, or says that no tool fits.
type ${BUILT_IN.finish} = { answer: ${outputSchema ? "Answer" : "string"} }`,
  `// Asks the user for a missing input.
type ${BUILT_IN.askUser} = { question: string }`,
];

/**
 * Too many tool definitions cost tokens and confuse a model, so past a threshold the model searches for tools instead.
 */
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
  const searches = needsSearch(agent, tools);
  const overview = searches ? [overviewOf(tools)] : [];
  // In the native protocol the request itself carries the definitions.
  if (agent.protocol === "native") return overview.join();
  const definitions = await definitionsOf(searches ? [SEARCH_TOOL] : tools.map(describable));
  return `# Commands\n${[...endingsOf(agent), ...definitions, ...overview].join("\n\n")}`;
}

async function formatSection({ protocol, outputSchema: schema }: Agent): Promise<string> {
  if (!schema) return protocol === "command" ? COMMAND_FORMAT : NATIVE_FORMAT;
  const [answer] = await definitionsOf([{ name: "Answer", description: "", schema }]);
  const format = protocol === "command" ? TYPED_COMMAND_FORMAT : NATIVE_FORMAT;
  return `${format}\n\nYour final answer must be JSON of this type, with no other text:\n${answer}\n`;
}

/** The system prompt has nothing that varies between runs, so that providers can cache it. */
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
