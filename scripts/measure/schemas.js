import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";

async function resultOf(reins, inputSchema) {
  const tool = { name: "probe", description: "", inputSchema, action: { kind: "fixed", reply: "" } };
  const { definition, problem } = await reins.api("POST", "/previews/tool", { tool });
  if (problem) return `refused: ${problem.replace(/^.*?valid: /, "").replace(/".*"|\S*(\/|urn:)\S*/g, "…")}`;
  try {
    transformSync(definition, { loader: "ts" });
    return "rendered";
  } catch {
    return `DOES NOT PARSE: ${definition}`;
  }
}

/** Tries each schema of the JSON Schema Test Suite twice: as one input's schema, and as a tool's whole input schema. */
export const measure = (folder, withServer) =>
  withServer(async (reins) => {
    const counts = {};
    for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"))) {
      for (const { schema } of JSON.parse(readFileSync(join(folder, file), "utf8"))) {
        const places = {
          "one input": { type: "object", properties: { value: schema } },
          ...(typeof schema === "object" && { "all inputs": schema }),
        };
        for (const [place, inputSchema] of Object.entries(places)) {
          const result = `${place}, ${await resultOf(reins, inputSchema)}`;
          counts[result] = (counts[result] ?? 0) + 1;
        }
      }
    }
    console.log(counts);
  });
