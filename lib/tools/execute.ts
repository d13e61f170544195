import type { Action } from "../core/definitions/actions";
import type { Tool } from "../core/definitions/tool";
import type { Exchange, Result } from "../core/events";
import type { JsonObject } from "../core/json";
import { DEFAULTS } from "../core/limits";
import { messageOf, Refusal } from "../core/refusal";
import { effectOf } from "../core/tool-rules";
import { withDeadline } from "../net/deadline";
import { scrubber } from "../net/scrub";
import type { ActionContext, ActionReply, Performer } from "./action";
import { bind, type Caller, secretsOf } from "./bindings";
import { maskedExchange } from "./masked-exchange";
import { PERFORMERS } from "./performers";
import { shapeResult } from "./shape-result";

export type Surroundings = Pick<ActionContext, "connection" | "table" | "askAgent" | "idempotencyKey"> & {
  caller: Caller;
  signal: AbortSignal;
};

export type Execution = {
  result: Result;
  exchange?: Exchange;
  /** It was sent and no answer came, so it may or may not have taken effect. `result` says why. */
  unanswered: boolean;
};

/** Runs a tool on a validated input. Runs and "Try it" share it, and it never throws. */
export async function execute(
  tool: Tool,
  body: JsonObject,
  { caller, signal: stop, ...surroundings }: Surroundings,
): Promise<Execution> {
  const secrets = secretsOf(caller);
  const exchange: Exchange = {};
  const perform = PERFORMERS[tool.action.kind] as Performer<Action["kind"]>;
  // An inner agent is bounded by its own limits.
  const timeoutMs = tool.timeoutMs ?? (tool.action.kind === "agent" ? undefined : DEFAULTS.toolTimeoutMs);

  let reply: ActionReply;
  let unanswered = false;
  try {
    reply = await withDeadline(timeoutMs, stop, (signal) =>
      perform(tool.action, bind(tool, body, caller), {
        ...surroundings,
        tool,
        signal,
        effect: effectOf(tool),
        secrets,
        exchange,
      }),
    );
  } catch (error) {
    unanswered = !(error instanceof Refusal);
    reply = { isError: true, text: unanswered ? `No answer came: ${messageOf(error)}` : messageOf(error) };
  }

  // Before trimming and cutting, either of which could leave a secret unrecognisable.
  const scrub = scrubber(secrets);
  const text = scrub(reply.text);
  const result = await shapeResult(tool, { ...reply, text });
  if (!reply.isError && result.content !== text) exchange.response = { ...exchange.response, body: text };
  return { result, exchange: maskedExchange(exchange, secrets, scrub), unanswered };
}
