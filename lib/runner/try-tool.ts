import { randomUUID } from "node:crypto";
import { frozenTool } from "../catalog/freeze";
import { lookupsFor } from "../catalog/lookups";
import type { NamedTool } from "../core/definitions/tool";
import type { Exchange, Result } from "../core/events";
import type { JsonObject } from "../core/json";
import { effectOf, openSchemaOf, withoutBound } from "../core/tool-rules";
import { problemWithInput } from "../schema/validate";
import type { Caller } from "../tools/bindings";
import { execute } from "../tools/execute";
import { asTried } from "../tools/results/tried";
import { replyOfInner } from "./inner-run";
import type { Stores } from "./live-run";
import type { Runner } from "./runner";
import { stopwatch } from "./stopwatch";

export type Trial = Result & { exchange?: Exchange; ms: number };

/** Validates and executes one call as a run would, with no model and no log. */
export async function tryTool(
  stores: Stores,
  runner: Runner,
  draft: NamedTool,
  given: JsonObject,
  caller: Caller,
): Promise<Trial> {
  const tool = await frozenTool(stores, draft);
  const body = withoutBound(given, tool);
  const problem = problemWithInput(openSchemaOf(tool), body);
  if (problem) return { isError: true, content: `Invalid input for ${tool.name}: ${problem}.`, ms: 0 };

  const elapsed = stopwatch();
  const execution = await execute(tool, body, {
    caller,
    signal: new AbortController().signal,
    idempotencyKey: randomUUID(),
    ...lookupsFor(stores.catalog, tool),
    async askAgent(input) {
      const { snapshot } = tool.inner as { snapshot: string };
      const { id, state } = await runner.start({ snapshot, input, timeZone: "UTC", ...caller }, true);
      return replyOfInner(stores.db, id, state);
    },
  });
  const { result, exchange, unanswered } = await asTried(tool, execution);
  const doubt = unanswered && (effectOf(tool) !== "read" || tool.inner) ? " It may or may not have taken effect." : "";
  return { ...result, content: result.content + doubt, exchange, ms: elapsed() };
}
