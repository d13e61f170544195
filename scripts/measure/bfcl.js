import { readFileSync } from "node:fs";
import { join } from "node:path";

const TYPES = { dict: "object", float: "number", tuple: "array", any: undefined };

/** The leaderboard's Python type names, as JSON Schema. */
function toJsonSchema({ type, optional, properties, items, ...rest }) {
  const fields = properties && Object.entries(properties).map(([name, field]) => [name, toJsonSchema(field)]);
  return {
    type: type in TYPES ? TYPES[type] : type,
    ...rest,
    properties: fields && Object.fromEntries(fields),
    items: items && toJsonSchema(items),
  };
}

const linesOf = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A set's questions, each with its own tools, and the call that is `expected`, if one is. */
export function casesOf(folder, set) {
  const file = `BFCL_v4_${set}.json`;
  const answers = set === "irrelevance" ? [] : linesOf(join(folder, "possible_answer", file));
  const truths = new Map(answers.map(({ id, ground_truth: [call] }) => [id, Object.entries(call)[0]]));
  return linesOf(join(folder, file)).map(({ id, question, function: functions }) => ({
    id,
    set,
    text: question[0].at(-1).content,
    tools: functions.map((tool) => ({ ...tool, parameters: toJsonSchema(tool.parameters) })),
    expected: truths.has(id) ? { name: truths.get(id)[0], inputs: truths.get(id)[1] } : undefined,
  }));
}

/** Saves a set's tools, pooled by name with the first definition winning, and returns them with its questions. */
export async function loadSet(reins, folder, set) {
  const cases = casesOf(folder, set);
  const tools = new Map();
  for (const { name, description, parameters: inputSchema } of cases.flatMap((one) => one.tools)) {
    if (tools.has(name)) continue;
    tools.set(name, { name, description, parameters: inputSchema });
    await reins.api("PUT", `/tools/${name}`, {
      description,
      tags: ["bfcl"],
      inputSchema,
      action: { kind: "fixed", reply: "" },
    });
  }
  return {
    tools,
    questions: cases.map(({ text, expected }) => ({ text, tool: expected.name })),
  };
}
