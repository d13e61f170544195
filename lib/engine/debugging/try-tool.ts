import { randomUUID } from "node:crypto";
import type { NamedTool } from "../../core/definitions/tool";
import type { JsonObject } from "../../core/json/json";
import type { Exchange, Result } from "../../core/run/events";
import { effectOf, openSchemaOf, withoutBound } from "../../core/tools/tool-rules";
import { problemWithInput } from "../../platform/schema/validate";
import type { Stores } from "../../store/stores";
import { frozenTool } from "../runner/freeze";
import type { Runner } from "../runner/runner";
import { replyOfInner } from "../runner/steps/inner-run";
import { lookupsFor } from "../runner/steps/lookups";
import { stopwatch } from "../runner/steps/stopwatch";
import type { Caller } from "../tools/bindings";
import { execute } from "../tools/execute";
import { forTryIt } from "../tools/results/tried";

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
  const { result, exchange, unanswered } = await forTryIt(tool, execution);
  const doubt = unanswered && (effectOf(tool) !== "read" || tool.inner) ? " It may or may not have taken effect." : "";
  return { ...result, content: result.content + doubt, exchange, ms: elapsed() };
}
