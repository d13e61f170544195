import { createHash } from "node:crypto";
import { callKey, rootOf } from "../runner/steps/inner-run";
import type { Commit } from "./activities";

// Ids follow from the run's, so whichever process takes a run further adds to the same trace, with nothing stored.

const digest = (text: string, length: number) => createHash("sha256").update(text).digest("hex").slice(0, length);

/** An inner run is part of its outermost run's trace. */
export const traceIdOf = ({ id, state }: Commit): string => digest(state.started.parent ? rootOf(id) : id, 32);

export const runSpanId = (run: string): string => digest(`run ${run}`, 16);

export const modelSpanId = (run: string, seq: number): string => digest(`model ${run} ${seq}`, 16);

/** The span of the call that started an inner run. */
export const callerSpanId = (innerRun: string): string => digest(`call ${innerRun}`, 16);

export const callSpanId = (run: string, callId: string): string => callerSpanId(callKey(run, callId));
