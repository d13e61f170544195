import { describe, expect, test } from "vitest";
import { answer, call, calls } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";
import { checkHistory } from "../models/history-rules";

const { reins, scenario } = sharedServer();
const tools = { lookup: {} };
const twoCalls = (n) => calls(call("lookup", { n }), call("lookup", { n: -n }));
const longRun = (steps) => [...Array.from({ length: steps }, (_, i) => twoCalls(i + 1)), answer("Done.")];

describe.each(["command", "native"])("in the %s protocol", (protocol) => {
  test("the oldest steps are dropped whole, the trace says so, and the request can be rebuilt", async () => {
    const setUp = { tools, script: longRun(8), backend: () => "x".repeat(3000), model: { contextWindow: 6000 } };
    const stage = await scenario({ ...setUp, agent: { protocol } });
    const run = await stage.run("The task.");
    expect(run.steps[1].dropped).toBeUndefined();
    expect(run.steps.at(-1).dropped.steps).toBeGreaterThan(2);
    for (const [step, { json }] of stage.model.requests.entries()) {
      checkHistory("chat-completions", json);
      expect(json.messages[1].content).toContain("The task.");
      expect(await reins.api("GET", `/runs/${run.id}/steps/${step}/request`)).toEqual(json);
    }
  });

  test("a result that alone is larger than the window is cut to fit", async () => {
    const tools = { lookup: { maxResultLength: 50_000 } };
    const setUp = { tools, script: longRun(1), backend: () => "x".repeat(40_000), model: { contextWindow: 4000 } };
    const stage = await scenario({ ...setUp, agent: { protocol } });
    expect((await stage.run()).steps[1].dropped.resultLength).toBeLessThan(9000);
    expect(stage.model.lastMessage().content).toContain("Cut to fit");
  });
});

test("with no window set, the provider's errors shorten the conversation as far as it takes", async () => {
  let limit = Infinity;
  const script = ({ body }, response) =>
    body.length > limit
      ? void response.writeHead(400).end('{"error":{"code":"context_length_exceeded"}}')
      : answer("Noted.");
  const stage = await scenario({ script });
  const talk = (input) => stage.run(input, { conversation: "long talk" });
  for (let turn = 0; turn < 12; turn++) await talk("x".repeat(5000));
  limit = 8000;
  expect(await talk("Still there?")).toMatchObject({ output: "Noted.", steps: [{ dropped: { runs: 11 } }] });
  expect((await talk("x".repeat(9000))).error.code).toBe("context_overflow");
});

test("Ollama, which would drop history silently, is held to its default window", async () => {
  const stage = await scenario({
    tools,
    script: longRun(4),
    backend: () => "x".repeat(2000),
    model: { provider: "ollama" },
  });
  expect((await stage.run()).steps.at(-1).dropped.steps).toBeGreaterThan(0);
});
