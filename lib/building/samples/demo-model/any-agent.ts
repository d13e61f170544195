import type { NamedTool } from "../../../core/definitions/tool";
import { exampleOf } from "../../../core/json/schema-example";
import { openSchemaOf } from "../../../core/tools/tool-rules";
import { SEARCH_TOOL, searchTools } from "../../../engine/prompt/tools/tool-search";
import type { Reply, Turn } from "./turn";

const NOT_AI = "I am a scripted demo, not AI. For real answers, add a model under Models and choose it for this agent.";

const SHOWN_LENGTH = 2000;

/** Exercises an agent that the demo has no rules for: one call, with example inputs, and its real result. */
export function anyAgent({ message, results }: Turn, tools: NamedTool[], canSearch: boolean): Reply {
  if (canSearch && results.length === 0) {
    return { why: "I have to find a tool first.", call: { name: SEARCH_TOOL.name, body: { query: message } } };
  }
  const result = results.find(({ name }) => name !== SEARCH_TOOL.name);
  if (result) {
    const quoted = result.text.slice(0, SHOWN_LENGTH).replace(/^/gm, "    ");
    const answer = `I called \`${result.name}\` with example inputs. It ${result.isError ? "failed" : "returned"}:\n\n${quoted}\n\n${NOT_AI}`;
    return { why: "I can only report the result, not interpret it.", answer };
  }
  const tool = searchTools(tools, message)[0] ?? tools[0];
  if (!tool) return { why: "There is nothing to call.", answer: `I found no tool to call. ${NOT_AI}` };
  return {
    why: `Of my tools, ${tool.name} matches the message best.`,
    call: { name: tool.name, body: exampleOf(openSchemaOf(tool)) },
  };
}
