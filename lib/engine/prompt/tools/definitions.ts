import { LRUCache } from "lru-cache";
import type { NamedTool } from "../../../core/definitions/tool";
import { stringifyJson } from "../../../core/json/json";
import { openSchemaOf } from "../../../core/tools/tool-rules";
import { inThread } from "../../../platform/threads/pool";
import type { Describable } from "./describe";

const rendered = new LRUCache<string, string>({
  maxSize: 64 * 2 ** 20,
  sizeCalculation: (definition, key) => definition.length + key.length,
});

export const describable = (tool: NamedTool): Describable => ({
  name: tool.name,
  typeName: tool.typeName,
  description: tool.description,
  schema: openSchemaOf(tool),
});

/** Renders each tool's entry for a prompt. Rendering is slow, so it is cached and runs in a worker thread. */
export async function definitionsOf(subjects: Describable[]): Promise<string[]> {
  const entries = subjects.map((subject) => {
    const key = stringifyJson(subject);
    return { subject, key, definition: rendered.get(key) };
  });
  const missing = entries.filter(({ definition }) => definition === undefined);
  if (missing.length > 0) {
    const fresh = await inThread(
      "describeAll",
      missing.map(({ subject }) => subject),
      { timeoutMs: 120_000 },
    );
    missing.forEach((entry, i) => {
      entry.definition = fresh[i];
      rendered.set(entry.key, entry.definition);
    });
  }
  return entries.map(({ definition = "" }) => definition);
}
