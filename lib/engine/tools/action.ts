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
  /** The action's connection as it is now, with its secret. */
  connection(): Connection;
  table(id: string): Promise<Table>;
  /** The action adds the secrets that it uses, and the executor masks them in everything recorded. */
  secrets: Secret[];
  /** The action fills this in as it goes, so that a request is on record even if no answer comes. */
  exchange: Exchange;
  askAgent(message: string): Promise<ActionReply>;
};

export type ActionReply = {
  /** What the other side sent. */
  text: string;
  isError?: boolean;
  /** Reins's own words about a failure, such as its status. They go before `text`, and no trim hides them. */
  heading?: string;
  /** What the model should know of a success's headers. It is added after trimming. */
  headers?: string;
  /** Set when `text` is a web page: the address that its links are relative to. */
  pageUrl?: string;
  /** The failure does not say whether the call took effect. */
  unanswered?: boolean;
};

/**
 * Performs one kind of action. A failure that the other side reported is a reply with `isError`. Throw a ReinsError when
 * certainly nothing was done; anything else that is thrown leaves the outcome unknown.
 */
export type ActionHandler<Kind extends Action["kind"]> = (
  action: ActionOf<Kind>,
  input: JsonObject,
  context: ActionContext,
) => Promise<ActionReply>;
