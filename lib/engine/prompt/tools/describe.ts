import { messageOf } from "../../../core/errors";
import type { JsonObject } from "../../../core/json/json";
import { problemWithInputSchema } from "../../../platform/schema/check";
import { toTypeScript } from "./to-typescript";

export type Describable = { name: string; typeName?: string; description: string; schema: JsonObject };

/** A tool's whole entry in a prompt. */
async function definitionOf({ name, typeName = name, description, schema }: Describable): Promise<string> {
  const lines = description.split(/[\n\r\u2028\u2029]+/).filter((line) => line.trim());
  return [...lines.map((line) => `// ${line.trimEnd()}`), await toTypeScript(typeName, schema)].join("\n");
}

export const describeAll = (tools: Describable[]): Promise<string[]> => Promise.all(tools.map(definitionOf));

/** Checks a schema as well as rendering it, for a tool that has not been saved. */
export async function describeChecked(tool: Describable): Promise<{ definition: string } | { problem: string }> {
  try {
    const problem = problemWithInputSchema(tool.schema);
    return problem ? { problem } : { definition: await definitionOf(tool) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
