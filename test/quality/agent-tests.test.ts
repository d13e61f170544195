import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { never } from "../support/loopback";
import { answer, call, raw } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const evaluate = (agent, more = {}) =>
  reins.api("POST", `/agents/${agent}/evaluations`, { kind: "tests", wait: true, ...more });
const ok = (content) => ({ isError: false, content });

/** Looks an order up, refunds it and says so, in either protocol and any number of times. */
const refunds = (setUp = {}) =>
  scenario({
    tools: { look: {}, refund: { method: "POST", confirm: false } },
    script: ({ json: { messages } }) =>
      [call("look", { id: 7 }), call("refund", { id: 7, amount: 30 }), answer('{"refunded":30}')][
        messages.length / 2 - 1
      ],
    ...setUp,
  });

test("a run becomes a test that passes on both protocols, at the recorded time, and calls nothing", async () => {
  const { name, run, backend, model } = await refunds();
  const { id } = await run("Refund 7/7", { timeZone: "Asia/Tokyo" });
  const kept = await reins.api("POST", `/runs/${id}/tests`, {});
  const path = `/agents/${name}/tests/${kept.name}`;
  await reins.api("PUT", path, { ...(await reins.api("GET", path)), at: "2026-05-04T00:00:00Z" });

  const { outcomes, variants } = await evaluate(name, {
    variants: [{ protocol: "command" }, { protocol: "native" }],
    repeats: 3,
  });
  expect(outcomes.map(({ problems }) => problems)).toEqual(Array(6).fill([]));
  expect(variants.map(({ label }) => label.split(" · ").at(-1))).toEqual(["command", "native"]);
  expect(model.requests.filter(({ json }) => !json.tools)).toHaveLength(9);
  expect(model.requests.at(-1).json.messages[1].content).toContain("Monday 2026-05-04 09:00, Asia/Tokyo");
  expect(backend.requests).toHaveLength(2);
  expect((await reins.api("GET", `/runs?agent=${name}`)).items).toHaveLength(1);

  await reins.api("POST", "/tools/look/rename", { to: "find" });
  expect((await reins.api("GET", path)).mocks[0].tool).toBe("find");
  await reins.api("DELETE", "/tools/find");
});

test("each expectation fails in its own words", async () => {
  const judge = await scenario({
    script: ({ json }) =>
      raw(json.messages[0].content.endsWith("Apologises") ? "FAIL: no apology." : "**PASS** Clear."),
  });
  const { name } = await refunds();
  const cases = [
    [
      { calls: [{ tool: "refund", with: { amount: 30 } }, { tool: "look" }], answerHas: ["REFUNDED"], maxSteps: 3 },
      undefined,
    ],
    [{ calls: [{ tool: "refund" }, { tool: "look" }], inOrder: true }, "another order: look, refund"],
    [{ calls: [{ tool: "refund", with: { amount: 80 } }] }, 'with {"amount":80}, but got {"id":7,"amount":30}'],
    [{ calls: [{ tool: "look" }, { tool: "look" }] }, "too few times"],
    [{ calls: [{ tool: "ship" }] }, "ship was not called"],
    [{ notCalled: ["refund"] }, "must not be"],
    [{ answerHas: ["sorry"] }, 'lacks "sorry"'],
    [{ answerLacks: ["30"] }, 'has "30"'],
    [{ outputSchema: { required: ["id"] } }, "id is required"],
    [{ maxSteps: 2 }, "took 3 steps"],
    [{ maxCost: 1 }, "cost is unknown"],
    [{ rubric: { model: judge.name, text: "Apologises" } }, `Judged by the model ${judge.name}: no apology.`],
    [{ rubric: { model: judge.name, text: "Is clear" } }, undefined],
  ];
  const mocks = ["look", "refund"].map((tool) => ({ tool, result: ok("{}") }));
  for (const [i, [expectations]] of cases.entries())
    await reins.api("PUT", `/agents/${name}/tests/${100 + i}`, { input: "Go.", mocks, expect: expectations });
  const { outcomes } = await evaluate(name);
  expect(outcomes.sort((a, b) => a.case - b.case).map(({ problems }) => problems)).toEqual(
    cases.map(([, words]) => (words ? [expect.stringContaining(words)] : [])),
  );
});

test("an unrecorded call fails the test, and live reads never extend to a change", async () => {
  const { name, backend } = await refunds();
  const problemsWith = async (more) => {
    await reins.api("PUT", `/agents/${name}/tests/t`, { input: "Go.", ...more });
    return (await evaluate(name)).outcomes[0].problems.join();
  };
  expect(await problemsWith({ mocks: [{ tool: "look", when: { id: 8 }, result: ok("{}") }] })).toContain(
    'look was called with {"id":7}, and the test has no mock',
  );
  expect(backend.requests).toEqual([]);
  expect(await problemsWith({ liveReads: true })).toContain("refund was called with");
  expect(backend.requests.map(({ url }) => url)).toEqual(["/look?id=7"]);
});

test("live reads do not run an inner agent, which could change something", async () => {
  const inner = await refunds();
  const { name } = await scenario({
    tools: { delegate: { action: { kind: "agent", agent: inner.name } } },
    script: [call("delegate", { message: "Go." })],
  });
  await reins.api("PUT", `/agents/${name}/tests/t`, { input: "Go.", liveReads: true });
  expect((await evaluate(name)).outcomes[0].problems[0]).toContain("no mock");
  expect(inner.model.requests).toEqual([]);
});

test("`reins test` exits 0 or 1, and writes JUnit XML", async () => {
  const demo = (name, expectations) =>
    reins.api("PUT", `/agents/SupportAgent/tests/${encodeURIComponent(name)}`, {
      input: "Where is order SP-1024?",
      liveReads: true,
      expect: expectations,
    });
  await demo("finds it", { answerHas: ["shipped"] });
  expect(reins.cli("test", "SupportAgent", "--repeat", "2", "--protocol", "command", "native")).toMatch(
    /✓ finds it \(2 of 2\).*2 passed, 0 failed$/s,
  );

  await demo('<a & "b">', { answerHas: ["lost\u0001"] });
  const file = join(reins.folder, "reports/junit.xml");
  expect(() => reins.cli("test", "SupportAgent", "--junit", file)).toThrow(
    expect.objectContaining({ status: 1, stdout: expect.stringContaining("1 passed, 1 failed") }),
  );
  expect(readFileSync(file, "utf8")).toMatch(
    /tests="2" failures="1".*name="&#60;a &#38; &#34;b&#34;&#62;".*<failure message="The answer lacks &#34;lost\ufffd/s,
  );
  expect(() => reins.cli("test", "BookingAgent")).toThrow("has no tests");
});

test("a kept run expects a change's ids exactly, and its prose in any words", async () => {
  const { name, run } = await scenario({
    tools: { find: {}, note: { method: "POST", confirm: false } },
    script: [
      call("find", { query: "red running shoes" }),
      call("note", { order: "SP-7", text: "They want them sooner" }),
      answer("Done."),
    ],
  });
  const kept = await reins.api("POST", `/runs/${(await run()).id}/tests`, {});
  const { mocks } = await reins.api("GET", `/agents/${name}/tests/${kept.name}`);
  expect(mocks.map(({ when }) => when)).toEqual([{ query: "red running shoes" }, { order: "SP-7" }]);
});

test("a kept run replays changes that differ only in prose in turn, after its tool was renamed", async () => {
  let issued = 0;
  let tool = "ticket";
  const { name, run, model } = await scenario({
    tools: { ticket: { method: "POST", confirm: false } },
    backend: () => ({ id: `T${++issued}` }),
    script: ({ json: { messages } }) =>
      messages.length < 6 ? call(tool, { title: `Fault number ${messages.length} today` }) : answer("Done."),
  });
  const { id } = await run();
  tool = "open_ticket";
  await reins.api("POST", "/tools/ticket/rename", { to: tool });
  await reins.api("POST", `/runs/${id}/tests`, {});
  expect((await evaluate(name)).outcomes[0].problems).toEqual([]);
  expect([model.lastMessage().content, issued]).toEqual(['{"id":"T2"}', 2]);
});

test.each(["command", "native"])(
  "a test holds the conversation that it continues, results too (%s)",
  async (protocol) => {
    const { name, run, model, backend } = await scenario({
      agent: { protocol },
      tools: { locate: {} },
      backend: () => ({ shelf: "B-12" }),
      script: [call("locate", { item: "lamp" }), ...["Found.", "Noted.", "Done.", "Done."].map(answer)],
    });
    const { conversation } = await run("One");
    await run("Two", { conversation });
    await reins.api("POST", `/runs/${(await run("Three", { conversation })).id}/tests`, {});
    expect(await reins.api("POST", "/deletions", { runs: { agent: name } })).toEqual({ deleted: 3 });
    await reins.api("POST", "/tools/locate/rename", { to: `locate_${protocol}` });
    expect((await evaluate(name)).outcomes[0].problems).toEqual([]);
    expect(
      model.requests
        .at(-1)
        .json.messages.slice(1)
        .map((message) => JSON.stringify(message)),
    ).toEqual(
      ["One", `locate_${protocol}.*lamp`, "B-12", "Found", "Two", "Noted", "Three"].map((text) =>
        expect.stringMatching(text),
      ),
    );
    expect(backend.requests).toHaveLength(1);
  },
);

test("Stop ends a test whose model hangs, and results say when the agent has changed since", async () => {
  const { name, model } = await refunds({ script: never });
  await reins.api("PUT", `/agents/${name}/tests/hangs`, { input: "Go." });
  const { id } = await evaluate(name, { wait: false });
  await expect.poll(() => model.requests.length).toBe(1);
  expect(await reins.api("POST", `/evaluations/${id}/cancel`, {})).toMatchObject({ status: "stopped", outcomes: [] });

  const isOutdated = async () => (await reins.api("GET", `/evaluations/${id}`)).outdated;
  expect(await isOutdated()).toBe(false);
  await reins.api("PUT", "/tools/look", { ...(await reins.api("GET", "/tools/look")), description: "Another." });
  expect(await isOutdated()).toBe(true);
});

test("a test that follows a renamed tool still passes on a version from before the rename", async () => {
  const { name, run } = await scenario({
    tools: { fetch_order: {} },
    script: ({ json }) => (json.messages.length === 2 ? call("fetch_order") : answer("Here.")),
  });
  await reins.publish(name);
  const { id, snapshot } = await run();
  await reins.api("POST", `/runs/${id}/tests`, {});
  await reins.api("POST", "/tools/fetch_order/rename", { to: "get_order" });
  expect((await evaluate(name, { variants: [{ snapshot }] })).outcomes).toMatchObject([{ problems: [] }]);
});
