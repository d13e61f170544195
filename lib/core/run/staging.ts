// The ways in which a run can be staged rather than real. They change where results come from, never the loop.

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

/** Whether `actual` has all that `expected` has. Objects may have more fields; lists may not have more items. */
export function includes(actual: Json | undefined, expected: Json): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, i) => includes(actual[i], item))
    );
  }
  if (!isObject(expected)) return actual === expected;
  return isObject(actual) && Object.entries(expected).every(([key, value]) => includes(actual[key], value));
}

/** The call by which a step picked a tool. Searching for one is not yet picking it. */
export const pickOf = (step: Step | undefined): Call | undefined => step?.calls.find((call) => !call.builtIn);

function mocksFitting(mocks: Mock[], { name, body }: Command): Mock[] {
  const fitting = mocks.filter(({ tool, when = {} }) => tool === name && includes(body, when));
  const exact = fitting.filter(({ when }) => sameJson(when, body));
  return exact.length > 0 ? exact : fitting;
}

/** Calls that fit the same mocks get them in turn, and once they run out, the last. */
export function mockFor({ steps }: RunState, mocks: Mock[], { command }: Call): Mock | undefined {
  const candidates = mocksFitting(mocks, command);
  const mocked = steps.flatMap(({ calls }) => calls).filter(({ supplied }) => supplied);
  const turn = mocked.filter((call) => mocksFitting(mocks, call.command)[0] === candidates[0]).length;
  return candidates[Math.min(turn, candidates.length - 1)];
}
