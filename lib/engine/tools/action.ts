import type { Action, ActionOf } from "../../core/definitions/actions";
import type { Connection } from "../../core/definitions/connection";
import type { Effect, Tool } from "../../core/definitions/tool";
import type { JsonObject } from "../../core/json/json";
import type { Exchange } from "../../core/run/events";
import type { Table } from "../../core/tools/table";
import type { Secret } from "../../platform/net/scrub";

export type ActionContext = {
  tool: Tool;
  /** Fires at the tool's timeout, and when the run is stopped. */
  signal: AbortSignal;
  effect: Effect;
  /** The same on every attempt at one call. */
  idempotencyKey: string;
  /** The action's current connection, with its secrets. */
  connection(): Connection;
  table(id: string): Promise<Table>;
  /** The action adds the secrets that it uses, and the executor masks them in everything recorded. */
  secrets: Secret[];
  /** The handler fills this in as it works, so that the request is recorded even if no response comes. */
  exchange: Exchange;
  askAgent(message: string): Promise<ActionReply>;
};

export type ActionReply = {
  /** What the other side sent. */
  text: string;
  isError?: boolean;
  /** Reins's description of a failure, such as the HTTP status. It goes before `text`, and is never trimmed. */
  heading?: string;
  /** What the model should know from the headers of a successful response. It is added after trimming. */
  headers?: string;
  /** Set when `text` is a web page: the address that its links are relative to. */
  pageUrl?: string;
  /** The failure does not say whether the call took effect. */
  unanswered?: boolean;
};

/**
 * Runs one kind of action. Return `isError` for a failure that the other side reported. Throw a NotSentError if the
 * call certainly did not take effect. Any other error, even a ReinsError, leaves the outcome unknown.
 */
export type ActionHandler<Kind extends Action["kind"]> = (
  action: ActionOf<Kind>,
  input: JsonObject,
  context: ActionContext,
) => Promise<ActionReply>;
