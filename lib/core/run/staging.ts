// Forks, rehearsals and tests are "staged" runs. They use the same loop, and only their results come from elsewhere.

import { isObject, type Json, sameJson } from "../json/json";
import type { Command, Mock, Started } from "./events";
import type { Call, RunState, Step } from "./run-state";

export const RUN_KINDS = ["run", "fork", "rehearsal", "test"] as const;
export type RunKind = (typeof RUN_KINDS)[number];

export function kindOf({ test, firstDecision, faults, byHand, asksBeforeChanges }: Started): RunKind {
  if (test || firstDecision) return "test";
  if (faults || byHand || asksBeforeChanges === "by-hand") return "rehearsal";
  return asksBeforeChanges ? "fork" : "run";
}

/**
 * Whether `actual` contains everything in `expected`. Objects may have extra fields, but lists must have the same
 * length.
 */
export function jsonIncludes(actual: Json | undefined, expected: Json): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, i) => jsonIncludes(actual[i], item))
    );
  }
  if (!isObject(expected)) return actual === expected;
  return isObject(actual) && Object.entries(expected).every(([key, value]) => jsonIncludes(actual[key], value));
}

/** The first call of a step to one of the agent's tools. A tool search does not count. */
export const pickedCallOf = (step: Step | undefined): Call | undefined => step?.calls.find((call) => !call.builtIn);

function matchingMocks(mocks: Mock[], { name, body }: Command): Mock[] {
  const matching = mocks.filter(({ tool, when = {} }) => tool === name && jsonIncludes(body, when));
  const exact = matching.filter(({ when }) => sameJson(when, body));
  return exact.length > 0 ? exact : matching;
}

/** Calls that match the same mocks get them in order. When the mocks run out, the last one is repeated. */
export function mockFor({ steps }: RunState, mocks: Mock[], { command }: Call): Mock | undefined {
  const candidates = matchingMocks(mocks, command);
  const mocked = steps.flatMap(({ calls }) => calls).filter(({ supplied }) => supplied);
  const turn = mocked.filter((call) => matchingMocks(mocks, call.command)[0] === candidates[0]).length;
  return candidates[Math.min(turn, candidates.length - 1)];
}
