import type { Test } from "../core/definitions/test";
import type { JsonObject } from "../core/json";
import type { Call, RunState } from "../core/run-state";
import { isSearch } from "../core/staging";

const PROSE = /\S\s+\S+\s+\S|\p{sc=Han}{8}/u;

/** No model words a subject or a note the same way twice. A read's inputs select its result, so those all count. */
const inputsToExpect = ({ command, effect }: Call): JsonObject =>
  Object.fromEntries(
    Object.entries(command.body as JsonObject).filter(
      ([, value]) => effect === "read" || typeof value !== "string" || !PROSE.test(value),
    ),
  );

/** A test that expects a run's calls again, and answers them with the results that they got. */
export function testFromRun({ started, steps }: RunState): Test {
  const calls = steps.flatMap((step) => step.calls).filter((call) => !call.rejection && !isSearch(call));
  const asked = calls.map((call) => ({ tool: call.command.name, body: inputsToExpect(call), result: call.result }));
  return {
    input: started.input,
    at: new Date(started.toldAt ?? started.at).toISOString(),
    timeZone: started.timeZone,
    context: started.context,
    after: started.previous,
    mocks: asked.flatMap(({ tool, body, result }) => (result ? { tool, when: body, result } : [])),
    liveReads: false,
    expect: { calls: asked.map(({ tool, body }) => ({ tool, with: body })), inOrder: true },
  };
}
