import type { Model } from "../core/definitions/model";
import type { Reply } from "../core/events";
import type { ModelRequest } from "../core/model-request";

export type Listener = {
  signal: AbortSignal;
  onDelta(delta: { text?: string; reasoning?: string }): void;
};

export type WireFormat = {
  /** The JSON that is sent. Pure, so that the viewer can rebuild it from a run's log. */
  bodyOf(model: Model, request: ModelRequest): object;
  /** Streams one reply. Throws a ModelFailure unless the reply arrived whole. */
  ask(model: Model, request: ModelRequest, listener: Listener): Promise<Reply>;
};
