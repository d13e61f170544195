import type { Endpoint, Model } from "../../../core/definitions/model";
import type { Reply, Result } from "../../../core/run/events";
import type { ModelRequest } from "../../../core/run/model-request";
import type { Rules } from "../rules";

export type OnDelta = (delta: { text?: string; reasoning?: string }) => void;

export type Listener = { signal: AbortSignal; onDelta: OnDelta };

/** Puts a reply together from the events of its stream. Either method may throw a ModelFailure. */
export type Accumulator<Event> = {
  add(event: Event): void;
  /** Undefined if the stream ended before the model had finished. */
  reply(): Reply | undefined;
};

export type EventStream<Event> = AsyncIterable<Event> & { controller: AbortController };

/** What differs between wire formats. Requests reach it already adapted to the provider. */
export type WireFormat<Event, Body extends object = object> = {
  bodyOf(model: Model, request: ModelRequest, rules: Rules): Body;
  stream(model: Model, body: Body, signal: AbortSignal): Promise<EventStream<Event>>;
  accumulator(onDelta: OnDelta, body: Body): Accumulator<Event>;
  modelIds(endpoint: Endpoint, signal: AbortSignal): Promise<string[]>;
};

/** A wire format as the rest of Reins uses it. Its failures are ModelFailures, with the key masked. */
export type ModelClient = {
  /** The JSON that is sent. Pure, so that the viewer can rebuild it from a run's log. */
  bodyOf(model: Model, request: ModelRequest): object;
  /** Streams one reply, and throws unless it arrived whole. */
  ask(model: Model, request: ModelRequest, listener: Listener): Promise<Reply>;
  modelIds(endpoint: Endpoint, signal: AbortSignal): Promise<string[]>;
};

type Counts = Record<"input" | "output" | "cached" | "cacheWritten", unknown>;

const count = (value: unknown) => (Number.isSafeInteger(value) && Number(value) >= 0 ? Number(value) : undefined);

/** Drops values that are not valid counts, because they would corrupt every total. */
export function usageOf(counts: Counts): Reply["usage"] {
  const [input, output] = [count(counts.input), count(counts.output)];
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cached: count(counts.cached), cacheWritten: count(counts.cacheWritten) || undefined };
}

/** For formats that cannot mark a result as an error. */
export const resultText = ({ isError, content }: Result): string => (isError ? `Error: ${content}` : content);
