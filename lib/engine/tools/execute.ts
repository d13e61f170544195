import type { Action } from "../../core/definitions/actions";
import type { Tool } from "../../core/definitions/tool";
import { beforeSending, messageOf, NotSentError, ReinsError, throwAsNotSent } from "../../core/errors";
import type { JsonObject } from "../../core/json/json";
import { DEFAULTS, LIMITS } from "../../core/limits";
import type { Exchange, Result } from "../../core/run/events";
import { effectOf } from "../../core/tools/tool-rules";
import { withDeadline } from "../../platform/net/deadline";
import { MASK, type Scrub, type Secret, scrubber } from "../../platform/net/scrub";
import type { ActionContext, ActionHandler, ActionReply } from "./action";
import { ACTION_HANDLERS } from "./action-handlers";
import { bind, type Caller, secretsOf } from "./bindings";
import { cut, shapeResult } from "./results/shape-result";

/** The reason why no response came may become the text of an approval request, so it is kept short. */
const MAX_REASON_LENGTH = 2000;

export type ExecuteOptions = Pick<ActionContext, "connection" | "table" | "askAgent" | "idempotencyKey"> & {
  caller: Caller;
  signal: AbortSignal;
};

export type Execution = {
  /** The complete result, not yet shortened. */
  result: Result;
  /** What the other side sent, with secrets masked. */
  response?: string;
  exchange?: Exchange;
  /** The call may have been sent and got no response, so it may or may not have taken effect. `result` says why. */
  unanswered: boolean;
};

/** Runs a tool on a validated input, for a run or for "Try it". It never throws. */
export async function execute(
  tool: Tool,
  body: JsonObject,
  { caller, signal: stop, idempotencyKey, connection, table, askAgent }: ExecuteOptions,
): Promise<Execution> {
  const secrets = secretsOf(caller);
  const exchange: Exchange = {};
  const handler = ACTION_HANDLERS[tool.action.kind] as ActionHandler<Action["kind"]>;
  // An inner agent is bounded by its own limits.
  const timeoutMs = tool.timeoutMs ?? (tool.action.kind === "agent" ? undefined : DEFAULTS.toolTimeoutMs);

  let reply: ActionReply;
  try {
    reply = await withDeadline(timeoutMs, stop, (signal) =>
      handler(
        tool.action,
        beforeSending(() => bind(tool, body, caller)),
        {
          connection: () => beforeSending(connection),
          table: (id) => table(id).catch(throwAsNotSent),
          askAgent: (message) => askAgent(message).catch(throwAgentError),
          idempotencyKey,
          tool,
          signal,
          effect: effectOf(tool),
          secrets,
          exchange,
        },
      ),
    );
  } catch (error) {
    reply = { isError: true, heading: messageOf(error), text: "", unanswered: !(error instanceof NotSentError) };
  }

  // Mask secrets before trimming and converting, which could make a secret unrecognizable.
  const scrub = scrubber(secrets);
  const response = scrub(reply.text);
  const result = await shapeResult(tool, { ...reply, text: response }, scrub);
  if (response && !containsResponse(result.content, response))
    exchange.response = { ...exchange.response, body: response };
  const { unanswered = false } = reply;
  if (unanswered) result.content = `No answer came: ${cut(result.content, MAX_REASON_LENGTH)}`;
  return { result, response, exchange: maskedExchange(exchange, secrets, scrub), unanswered };
}

/**
 * A 4xx error means that the agent was not started. A failure of Reins itself, such as a lost database, can also come
 * after the agent has changed something.
 */
function throwAgentError(error: unknown): never {
  if (error instanceof ReinsError && error.status < 500) throwAsNotSent(error);
  throw error;
}

/** Whether the result already contains the whole response, so that the exchange need not store it again. */
function containsResponse(content: string, response: string): boolean {
  // A note is added inside an object's braces, and a list is wrapped in an object.
  const inside = response.trim().slice(1);
  return (
    content.length >= inside.length && [content.trimEnd(), content.slice(0, -1)].some((text) => text.endsWith(inside))
  );
}

/** Masks an exchange for storage. A header whose whole value is a secret is masked, however short the secret is. */
export function maskedExchange({ request, response }: Exchange, secrets: Secret[], scrub: Scrub): Exchange | undefined {
  const mask = (text: string) => (secrets.some(({ value }) => value && value === text) ? MASK : scrub(text));
  const maskHeaders = (headers: Record<string, string>) =>
    Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, mask(value)]));
  const maskBody = (body?: string) => body && cut(scrub(body), LIMITS.recordedBodyLength);
  if (!request && !response) return undefined;
  return {
    request: request && {
      ...request,
      url: scrub(request.url),
      headers: maskHeaders(request.headers),
      body: maskBody(request.body),
    },
    response: response && {
      ...response,
      headers: response.headers && maskHeaders(response.headers),
      body: maskBody(response.body),
    },
  };
}
