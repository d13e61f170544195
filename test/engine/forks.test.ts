import { describe, expect, test } from "vitest";
import { never } from "../support/loopback";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const fork = (run, body) => reins.api("POST", `/runs/${run.id}/forks`, { wait: true, ...body });
const paths = (backend) => backend.requests.map(({ url }) => url);

describe.each(["command", "native"])("a fork (%s)", (protocol) => {
  test("goes on from an edited result, repeats no call, and leaves its origin alone", async () => {
    const { run, backend, model } = await scenario({
      agent: { protocol },
      tools: { pay: { method: "POST", confirm: false }, look: {} },
      script: [call("pay"), call("look"), answer("Fine."), (request) => answer(request.json.messages.at(-1).content)],
    });
    const origin = await run();
    const result = { callId: origin.steps[1].calls[0].id, isError: true, content: "Gone." };
    const forked = await fork(origin, { keep: 2, result });

    expect(forked).toMatchObject({
      status: "succeeded",
      kind: "fork",
      output: expect.stringContaining("Gone."),
      usage: { input: 100 },
    });
    expect(forked.conversation).not.toBe(origin.conversation);
    expect(paths(backend)).toEqual(["/pay", "/look"]);
    expect(await reins.api("GET", `/runs/${origin.id}`)).toEqual(origin);
    const [, second, , last] = model.requests.map(({ json }) => json);
    expect(last.messages.slice(0, 4)).toEqual(second.messages);
    expect(
      await Promise.all([1, 2].map((step) => reins.api("GET", `/runs/${forked.id}/steps/${step}/request`))),
    ).toEqual([second, last]);
  });

  test("asks before every change, though the tool does not", async () => {
    const { run, backend } = await scenario({
      agent: { protocol },
      tools: { pay: { method: "POST", confirm: false } },
      script: [call("pay"), answer("Paid."), call("pay"), answer("Paid again.")],
    });
    const forked = await fork(await run(), { keep: 0 });
    expect([forked.pending[0].reason, backend.requests.length]).toEqual(["confirm", 1]);
    await reins.decide(forked, "approve");
    expect(new Set(backend.requests.map(({ headers }) => headers["idempotency-key"])).size).toBe(2);
  });
});

test("a fork can take another message, another model or the current draft", async () => {
  const other = await scenario({ script: [answer("From the other model.")] });
  const { name, run, model } = await scenario({ script: () => answer("Hi.") });
  const origin = await run("First");
  await reins.api("PUT", `/agents/${name}`, { ...(await reins.api("GET", `/agents/${name}`)), role: "A new role." });
  const systemOfLast = () => model.requests.at(-1).json.messages[0].content;

  await fork(origin, { keep: 0, input: "Second" });
  expect([model.lastMessage().content.split("\n")[0], systemOfLast().includes("A new role.")]).toEqual([
    "Second",
    false,
  ]);
  await fork(origin, { keep: 0, draft: true });
  expect(systemOfLast()).toContain("A new role.");
  expect((await fork(origin, { keep: 0, model: other.name })).output).toBe("From the other model.");
});

test("a run that gave up goes on in a fork of all its steps", async () => {
  const { run } = await scenario({
    tools: { look: {} },
    agent: { maxSteps: 1 },
    script: [call("look"), answer("Got there.")],
  });
  const origin = await run();
  expect([origin.error.code, (await fork(origin, { keep: 1 })).output]).toEqual(["step_limit", "Got there."]);
});

test("a kept call that has not run is judged by the fork's tools, and one under way needs a result", async () => {
  const { run, backend } = await scenario({
    tools: { pay: { method: "POST" } },
    backend: never,
    script: [call("pay"), answer("No such tool."), answer("Told so.")],
  });
  const waiting = await run();
  await reins.api("DELETE", "/tools/pay");
  expect(resultsOf(await fork(waiting, { keep: 1, draft: true }))[0].content).toContain("no tool named pay");

  await reins.decide(waiting, "approve", { wait: false });
  await expect.poll(() => backend.requests.length).toBe(1);
  await expect(fork(waiting, { keep: 1 })).rejects.toThrow("was sent and has no result yet");
  expect(
    (await fork(waiting, { keep: 1, result: { callId: waiting.pending[0].callId, isError: false, content: "Paid." } }))
      .output,
  ).toBe("Told so.");
  await expect(fork(waiting, { keep: 2 })).rejects.toThrow("only 1 steps");
  await expect(fork(waiting, { keep: 0, result: { callId: "x", isError: false, content: "" } })).rejects.toThrow(
    'the id \\"x\\"',
  );
  await reins.api("POST", `/runs/${waiting.id}/cancel`, {});
  expect(backend.requests).toHaveLength(1);
});

describe("a rehearsal", () => {
  test.each([
    [{ kind: "timeout" }, true, "timed out after 30 s"],
    [{ kind: "status", status: 503, body: "Back soon" }, true, "HTTP 503 Service Unavailable.\nBack soon"],
    [{ kind: "empty" }, false, "Nobody."],
    [{ kind: "value", text: '{"name":"Ada","salary":9}' }, false, "Ada"],
  ])("simulates %j and calls nothing", async (fault, isError, content) => {
    const { run, backend } = await scenario({
      tools: { find: { trim: "name", emptyMessage: "Nobody." } },
      script: [call("find"), answer("Done.")],
    });
    const rehearsed = await run("Go.", { faults: { find: fault } });
    expect(rehearsed.steps[0].calls[0]).toMatchObject({
      supplied: "rehearsal",
      result: { isError, content: expect.stringContaining(content) },
    });
    expect([rehearsed.kind, backend.requests]).toEqual(["rehearsal", []]);
  });

  test("of a change that times out ends in an unknown outcome, as the real one would", async () => {
    const { run } = await scenario({ tools: { pay: { method: "POST", confirm: false } }, script: [call("pay")] });
    expect((await run("Go.", { faults: { pay: { kind: "timeout" } } })).pending[0].reason).toBe("outcome-unknown");
  });

  test("of a tool that the agent lacks is refused, rather than run for real", async () => {
    const { run } = await scenario({ tools: { pay: {} } });
    await expect(run("Go.", { faults: { Pay: { kind: "timeout" } } })).rejects.toThrow("Pay");
  });

  test.each(["command", "native"])("lets a person be the model, through the same checks (%s)", async (protocol) => {
    const { run, model, backend } = await scenario({
      agent: { protocol },
      tools: { 查找: { inputSchema: inputs({ id: { type: "integer" } }) } },
    });
    const { id, status } = await run("Go.", { byHand: true });
    const reply = (step, name, body) =>
      reins.api("POST", `/runs/${id}/replies`, { step, command: { name, body }, wait: true });
    expect(status).toBe("waiting");
    expect((await reins.api("GET", `/runs/${id}/steps/0/request`)).messages[1].content).toContain("Go.");
    await reply(0, "查找", {});
    await reply(1, "查找", { id: 7 });
    await expect(reply(1, "查找", { id: 7 })).rejects.toThrow("409");
    const done = await reply(2, "Finish", { answer: "Seven." });
    expect([done.output, resultsOf(done).map(({ isError }) => isError)]).toEqual(["Seven.", [true, false]]);
    expect([backend.requests.length, model.requests.length]).toEqual([1, 0]);
  });
});

test("a fork of a rehearsal stays rehearsed, and one that could change nothing is refused", async () => {
  const { run, backend } = await scenario({
    tools: { look: {} },
    script: [call("look"), answer("No."), call("look"), answer("No.")],
  });
  const origin = await run("Go.", { faults: { look: { kind: "empty" } } });
  expect([(await fork(origin, { keep: 0 })).steps[0].calls[0].supplied, backend.requests]).toEqual(["rehearsal", []]);
  await expect(fork(origin, { keep: 2, input: "Another" })).rejects.toThrow("is the answer");
});

test("a fork asks, as a fork, before a tool that has since turned out to change something", async () => {
  const { run, backend } = await scenario({
    tools: { send: {} },
    script: [call("send"), answer("Sent."), call("send")],
  });
  const origin = await run();
  await reins.api("PUT", "/tools/send", { ...(await reins.api("GET", "/tools/send")), effect: "change" });
  expect((await fork(origin, { keep: 0 })).pending[0].text).toContain("its origin may have done so already");
  expect(backend.requests).toHaveLength(1);
});

test("a fork on the draft shows the model today's descriptions, also those that a kept search found", async () => {
  const { run, model } = await scenario({
    agent: { protocol: "command", searchAboveTools: 1 },
    tools: { parcel: { description: "Finds a parcel." }, bill: {} },
    script: [call("SearchTools", { query: "parcel" }), answer("One."), answer("Two."), answer("Three.")],
  });
  const origin = await run();
  await reins.api("PUT", "/tools/parcel", { ...(await reins.api("GET", "/tools/parcel")), description: "Tracks it." });
  await fork(origin, { keep: 1 });
  expect(model.lastMessage().content).toContain("Finds a parcel.");
  await fork(origin, { keep: 1, draft: true });
  expect(model.lastMessage().content).toContain("Tracks it.");
});

test("a rehearsed tool stays rehearsed in a fork after it was renamed", async () => {
  const { run, backend } = await scenario({
    tools: { peek: {} },
    script: [call("peek"), answer("No."), call("glance"), answer("No.")],
  });
  const origin = await run("Go.", { faults: { peek: { kind: "empty" } } });
  await reins.api("POST", "/tools/peek/rename", { to: "glance" });
  const forked = await fork(origin, { keep: 0, draft: true });
  expect([forked.steps[0].calls[0].supplied, backend.requests]).toEqual(["rehearsal", []]);
});

test("a person who is the model is asked before any change", async () => {
  const { run, backend } = await scenario({ tools: { pay: { method: "POST", confirm: false } } });
  const { id } = await run("Go.", { byHand: true });
  const asked = await reins.api("POST", `/runs/${id}/replies`, {
    step: 0,
    command: { name: "pay", body: {} },
    wait: true,
  });
  expect([asked.pending[0].reason, backend.requests]).toEqual(["confirm", []]);
});
