import { describe, expect, test } from "vitest";
import { createGate } from "../../support/gate";
import { never, startLoopback, withStatus } from "../../support/loopback";
import { inputs, resultsOf } from "../../support/scenario";
import { answer, call, calls } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { reins, scenario } = sharedServer();
const done = answer("Done.");
const failure = (pattern) => ({ isError: true, content: expect.stringMatching(pattern) });
const sending = (type, bytes) => (_, response) => void response.writeHead(200, { "content-type": type }).end(bytes);

describe.each(["command", "native"])("in the %s protocol", (protocol) => {
  async function runWith(setUp) {
    const stage = await scenario({
      tools: { lookup: {} },
      script: [call("lookup"), done],
      ...setUp,
      agent: { protocol },
    });
    const run = await stage.run();
    return { ...stage, run, results: resultsOf(run) };
  }

  test("a missing input is named, and the corrected call runs", async () => {
    const { run, results, backend } = await runWith({
      tools: { track_parcel: { inputSchema: inputs({ code: { type: "string" } }) } },
      script: [call("track_parcel"), call("track_parcel", { code: "P-7" }), done],
    });
    expect(results).toEqual([failure(/code is required/), { isError: false, content: '{"ok":true}' }]);
    expect(backend.requests.map(({ url }) => url)).toEqual(["/track_parcel?code=P-7"]);
    expect(run.output).toBe("Done.");
  });

  test("an unknown tool gets the nearest names, and the third time ends the run", async () => {
    const { run, results } = await runWith({ tools: { list_rooms: {}, refund: {} }, script: () => call("list_room") });
    expect(results).toEqual(Array(3).fill(failure(/nearest names are: list_rooms/)));
    expect(run).toMatchObject({ status: "failed", error: { code: "repeated_failure" } });
    expect(run.error.message).toContain("no tool named list_room");
  });

  test("a call that keeps giving the same result is stopped, and one whose result changes is not", async () => {
    const same = await runWith({ script: () => call("lookup") });
    expect([same.run.error.code, same.run.steps.length]).toEqual(["repeated_call", 5]);
    let progress = 0;
    const polling = await runWith({ script: [...Array(7).fill(call("lookup")), done], backend: () => progress++ });
    expect(polling.run.status).toBe("succeeded");
  });

  test.each([
    ["a 409", { backend: withStatus(409, { reason: "room taken" }) }, /409.*room taken/s],
    ["a read that times out", { backend: never, tools: { lookup: { timeoutMs: 50 } } }, /timed out/],
  ])("%s goes back to the model, and the run goes on", async (_, setUp, cause) => {
    const { run, results, model } = await runWith(setUp);
    expect(results).toEqual([failure(cause)]);
    expect(model.lastMessage().content).toMatch(cause);
    expect(model.lastMessage().content).toMatch(protocol === "native" ? /^Error: / : /"isError":true/);
    expect(run.status).toBe("succeeded");
  });

  test("a refused connection is a plain error, even for a change", async () => {
    const closed = await startLoopback(never);
    const stage = await scenario({
      tools: { pay: { method: "POST", confirm: false } },
      connection: { baseUrl: closed.url },
      script: [call("pay"), done],
      agent: { protocol },
    });
    closed.stop();
    const run = await stage.run();
    expect([run.status, resultsOf(run)]).toEqual(["succeeded", [failure(/refused/)]]);
  });

  test("a path input cannot leave its segment", async () => {
    const { results, backend } = await runWith({
      tools: { file: { path: "/files/{name}", inputSchema: inputs({ name: { type: "string" } }) } },
      script: [...["..", ".", "a/b?c#d"].map((name) => call("file", { name })), done],
    });
    expect(results.map(({ isError }) => isError)).toEqual([true, true, false]);
    expect(backend.requests.map(({ url }) => url)).toEqual(["/files/a%2Fb%3Fc%23d"]);
  });

  test("a result of megabytes is shortened to 50,000 characters, with a note", async () => {
    const { results, model } = await runWith({ backend: sending("text/plain", "x".repeat(5e6)) });
    expect(results[0].content.length).toBeLessThanOrEqual(50_000);
    expect(model.lastMessage().content).toMatch(/has 5000000 characters in all.*?x{49000}/s);
  });

  test.each([
    ["an empty list", { backend: () => [] }, /found nothing/],
    ["a 204", { backend: (_, response) => void response.writeHead(204).end() }, /succeeded/],
    ["an image", { backend: sending("image/png", Buffer.of(0x89, 0, 0xff)) }, /3 bytes of image\/png/],
    ["Latin-1", { backend: sending("text/plain; charset=iso-8859-1", Buffer.from("Köln", "latin1")) }, /Köln/],
    ["broken UTF-8", { backend: sending("text/plain", Buffer.of(0x61, 0xff, 0, 0x62)) }, /a\ufffd.*b/],
  ])("%s reaches the model as words", async (_, setUp, words) => {
    const { results, model } = await runWith(setUp);
    expect(results[0].isError).toBe(false);
    expect(model.lastMessage().content).toMatch(words);
  });

  test("an argument named id is unchanged in the history", async () => {
    const { model } = await runWith({ script: [call("lookup", { id: "A-1" }), done] });
    const said = model.requests[1].json.messages.at(-2);
    const body =
      protocol === "native" ? JSON.parse(said.tool_calls[0].function.arguments) : JSON.parse(said.content).command.body;
    expect(body).toEqual({ id: "A-1" });
  });

  test("large integers keep their digits in schemas, arguments, results, the history and the trace", async () => {
    const written = '{"id":9007199254740993,"isLosslessNumber":true}';
    const stage = await scenario({
      agent: { protocol },
      script: [
        protocol === "native" ? call("lookup", written) : { text: `{"command":{"name":"lookup","body":${written}}}` },
        done,
      ],
      backend: sending("application/json", '{"next":12345678901234567891}'),
    });
    await reins.api(
      "PUT",
      "/tools/lookup",
      `{"description":"","tags":["${stage.name}"],"inputSchema":{"type":"object","additionalProperties":true,
        "properties":{"id":{"type":"integer","maximum":9223372036854775807}}},"confirm":false,
        "action":{"kind":"http","connection":"${stage.name}","method":"POST","path":"/"}}`,
    );
    const { id } = await stage.run();
    expect(stage.backend.requests[0].body).toBe(written);
    expect(stage.model.requests[1].body).toMatch(/9007199254740993.*12345678901234567891/);
    expect(stage.model.requests[1].body).toContain("9223372036854775807");
    expect((await reins.request("GET", `/runs/${id}`)).text).toContain(written);
  });
});

test("arguments that are not JSON get an error and leave a valid history; empty ones mean {}", async () => {
  const stage = await scenario({
    tools: { lookup: {} },
    script: [calls(call("lookup", '{"a":'), call("lookup", "[1]"), call("lookup", ""), call("lookup", "null")), done],
  });
  expect(resultsOf(await stage.run())).toMatchObject([
    failure(/not valid JSON/),
    failure(/must be a JSON object/),
    { isError: false },
    { isError: false },
  ]);
  const [said, ...results] = stage.model.requests[1].json.messages.slice(2);
  expect(said.tool_calls.map((call) => call.function.arguments)).toEqual(Array(4).fill("{}"));
  expect(results.map((result) => result.tool_call_id)).toEqual(said.tool_calls.map(({ id }) => id));
});

test("parallel calls are all under way before any is answered, and their results keep their order", async () => {
  const held = [];
  const stage = await scenario({
    tools: { lookup: {} },
    script: [calls(...[1, 2, 3].map((n) => call("lookup", { n }))), done],
    backend: ({ url }) =>
      new Promise((resolve) => {
        if (held.unshift(() => resolve(url)) === 3) for (const release of held) release();
      }),
  });
  expect(resultsOf(await stage.run()).map(({ content }) => content.at(-2))).toEqual(["1", "2", "3"]);
});

test("two 75-character names that differ in the last letter get distinct, stable wire names", async () => {
  const names = ["a", "b"].map((letter) => "n".repeat(74) + letter);
  const stage = await scenario({
    tools: Object.fromEntries(names.map((name) => [name, {}])),
    script: [({ json }) => call(json.tools[1].function.name), done, done],
  });
  expect((await stage.run()).steps[0].calls[0].command.name).toBe(names[1]);
  await stage.run();
  const [first, , later] = stage.model.requests.map(({ json }) => json.tools.map((tool) => tool.function.name));
  expect(first).toEqual(Array(2).fill(expect.stringMatching(/^[\w-]{1,64}$/)));
  expect(first[0]).not.toBe(first[1]);
  expect(later).toEqual(first);
});

test("a run outlives a viewer that closes during a call, and reconnecting replays what was missed", async () => {
  const gate = createGate();
  const stage = await scenario({ tools: { lookup: {} }, script: [call("lookup"), done], backend: () => gate.opened });
  const { id } = await stage.run("Go.", { wait: false });
  const viewer = await fetch(`${reins.url}/api/v1/runs/${id}/events`, {
    headers: { authorization: `Bearer ${reins.settings.REINS_ADMIN_KEY}` },
  });
  await expect.poll(() => stage.backend.requests).toHaveLength(1);
  await viewer.body.cancel();
  gate.open({ ok: true });
  await expect.poll(async () => (await reins.api("GET", `/runs/${id}`)).status).toBe("succeeded");
  const { seq: seen } = (await reins.updates(id)).find(({ event }) => event.type === "call-started");
  const missed = await reins.updates(id, { "last-event-id": String(seen) });
  expect(missed.map(({ seq, event }) => `${seq - seen} ${event.type}`)).toEqual([
    "1 call-finished",
    "2 model-replied",
    "3 ended",
  ]);
});
