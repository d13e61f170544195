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

/** Saves a set's tools, pooled by name with the first definition winning, and returns them with its questions. */
export async function loadSet(reins, folder, set) {
  const cases = linesOf(join(folder, `BFCL_v4_${set}.json`));
  const answers = new Map(
    linesOf(join(folder, "possible_answer", `BFCL_v4_${set}.json`)).map(({ id, ground_truth }) => [
      id,
      Object.keys(ground_truth[0])[0],
    ]),
  );

  const tools = new Map();
  for (const { name, description, parameters } of cases.flatMap((one) => one.function)) {
    if (tools.has(name)) continue;
    const inputSchema = toJsonSchema(parameters);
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
    questions: cases.map(({ id, question }) => ({ text: question[0].at(-1).content, tool: answers.get(id) })),
  };
}
