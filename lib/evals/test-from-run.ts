import type { Test } from "../core/definitions/test";
import type { JsonObject } from "../core/json";
import type { RunState } from "../core/run-state";
import { isSearch } from "../core/staging";

/** A test that expects a run's calls again, and answers them with the results that they got. */
export function testFromRun({ started, steps }: RunState): Test {
  const calls = steps.flatMap((step) => step.calls).filter((call) => !call.rejection && !isSearch(call));
  const asked = calls.map(({ command, result }) => ({ tool: command.name, body: command.body as JsonObject, result }));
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
