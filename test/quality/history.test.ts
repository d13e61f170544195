import Papa from "papaparse";
import { expect, test } from "vitest";
import { withStatus } from "../support/loopback";
import { ADMIN_KEY } from "../support/reins";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";
import { runSql } from "../support/sql";

const { reins, scenario } = sharedServer();

const HOUR = 3_600_000;
const query = (filter) => new URLSearchParams(filter);
const found = async (filter) =>
  (await reins.api("GET", `/runs?${query(filter)}`)).items.map(({ input }) => input).reverse();
const download = (path) => fetch(`${reins.url}/api/v1${path}`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });

/** Its model calls the tool that the message begins with, if it has one, and then answers. */
const desk = (setUp = {}) =>
  scenario({
    tools: { good: {}, bad: {} },
    backend: (request, response) =>
      request.url.startsWith("/bad") ? withStatus(500, { cause: "Sprocket" })(request, response) : { ok: true },
    script({ json: { messages } }) {
      const [first] = messages.at(-1).content.split(/\s/);
      return first === "good" || first === "bad" ? call(first, { code: "SP-77" }) : answer("Noted, Ünal.");
    },
    ...setUp,
  });

test("runs are found by agent, snapshot, status, tool, error, time and text", async () => {
  const { name: agent, run } = await desk();
  const first = await run("good 100% sure");
  await run("bad day");
  await reins.api("PUT", `/agents/${agent}`, { ...(await reins.api("GET", `/agents/${agent}`)), maxSteps: 1 });
  const last = await run("good 订单_7");

  const cases = [
    [{ snapshot: first.snapshot }, ["good 100% sure", "bad day"]],
    [{ status: "failed" }, ["good 订单_7"]],
    [{ tool: "good" }, ["good 100% sure", "good 订单_7"]],
    [{ error: "any" }, ["bad day", "good 订单_7"]],
    [{ error: "step_limit" }, ["good 订单_7"]],
    [{ tool: "good", error: "any" }, []],
    [{ from: last.createdAt }, ["good 订单_7"]],
    [{ to: first.createdAt }, []],
    [{ text: "üNAL sure" }, ["good 100% sure"]],
    [{ text: "%" }, ["good 100% sure"]],
    [{ text: "单_" }, ["good 订单_7"]],
    [{ text: "sprocket sp-77" }, ["bad day"]],
  ];
  for (const [filter, inputs] of cases)
    expect(await found({ agent, ...filter }), JSON.stringify(filter)).toEqual(inputs);
  expect((await reins.api("GET", `/agents/${agent}/snapshots`)).items).toMatchObject([
    { snapshot: last.snapshot, runs: 1 },
    { runs: 2 },
  ]);
});

test("a run at 17:30 UTC on 1 March is found, and charted, under 2 March in Shanghai", async () => {
  const { name: agent, run } = await desk();
  const { id } = await run("late");
  const at = Date.parse("2027-03-01T17:30Z");
  await runSql(
    reins,
    `UPDATE "Run" SET "createdAt" = '2027-03-01T17:30:00.000+00:00', slot = ${at / (HOUR / 4)} WHERE id = '${id}'`,
  );
  const [first, second, third] = ["01", "02", "03"].map((day) => `2027-03-${day}T00:00:00+08:00`);
  expect([await found({ agent, from: first, to: second }), await found({ agent, from: second, to: third })]).toEqual([
    [],
    ["late"],
  ]);
  const { periods } = await reins.api("GET", `/stats?${query({ agent, from: first, to: third, periodMinutes: 1440 })}`);
  expect(periods.map(({ runs }) => runs)).toEqual([0, 1]);
});

test("figures add up by agent and tool, and an unknown price is not zero", async () => {
  const { name: agent, run } = await desk();
  const range = {
    agent,
    from: new Date(Date.now() - HOUR).toISOString(),
    to: new Date(Date.now() + HOUR).toISOString(),
    periodMinutes: 15,
  };
  const stats = (more = {}) => reins.api("GET", `/stats?${query({ ...range, ...more })}`);
  await run("good");
  expect((await stats()).total).toMatchObject({ runs: 1, cost: null, unpriced: 1 });

  await reins.api("PUT", `/models/${agent}`, {
    ...(await reins.api("GET", `/models/${agent}`)),
    prices: { input: 1000, output: 10_000 },
  });
  for (const input of ["good", "bad", "hello"]) await run(input);
  const { total, agents, periods } = await stats();
  expect(total).toMatchObject({ runs: 4, errorRate: 0.25, tokens: 770, cost: expect.closeTo(1), unpriced: 1 });
  expect(agents).toEqual([{ name: agent, ...total, meanMs: expect.closeTo(total.meanMs), cost: expect.closeTo(1) }]);
  expect((await reins.api("GET", `/stats/tools?${query({ agent })}`)).items).toMatchObject([
    { name: "good", runs: 2, errorRate: 0 },
    { name: "bad", runs: 1, errorRate: 1 },
  ]);
  for (const { from, to, runs } of periods) expect(await found({ agent, from, to })).toHaveLength(runs);
  expect((await stats({ tool: "bad" })).total).toMatchObject({ runs: 1, errorRate: 1, tokens: 220 });
});

test("the list exports as CSV in which text stays text, and a run as JSON", async () => {
  const { name: agent, run } = await desk();
  const long = "长".repeat(900);
  const inputs = ['=HYPERLINK("x")\nnext', "+1", "@cmd", 'a,"b"', long];
  const runs = [];
  for (const input of inputs) runs.push(await run(input));
  const { data } = Papa.parse(await (await download(`/exports/runs?${query({ agent })}`)).text(), {
    header: true,
    skipEmptyLines: true,
  });
  expect(data.map(({ input }) => input).reverse()).toEqual(['\'=HYPERLINK("x")\nnext', "'+1", "'@cmd", 'a,"b"', long]);
  expect(data[0]).toMatchObject({ cost: "unknown", outcome: "Noted, Ünal." });

  const exported = await (await download(`/runs/${runs[0].id}/export`)).json();
  expect([
    exported.run,
    exported.snapshot.agent,
    exported.events.filter(({ type }) => type !== "taken-up").map(({ type }) => type),
  ]).toEqual([runs[0], agent, ["started", "model-replied", "ended"]]);
});

test("ended runs can be deleted, and their conversation goes on without them", async () => {
  const { name: agent, run } = await desk({ tools: { good: { method: "POST" } } });
  const first = await run("hello");
  const second = await run("again", { conversation: first.conversation });
  const waiting = await run("good");
  expect((await reins.request("DELETE", `/runs/${waiting.id}`)).status).toBe(409);
  await reins.api("DELETE", `/runs/${first.id}`);
  expect((await reins.request("GET", `/runs/${second.id}/steps/0/request`)).body.error.message).toContain(
    "has been deleted",
  );
  expect((await run("more", { conversation: first.conversation })).status).toBe("succeeded");

  expect((await reins.request("POST", "/deletions", { runs: { agnet: agent } })).status).toBe(400);
  expect(await reins.api("POST", "/deletions", { runs: { agent } })).toEqual({ deleted: 2 });
  expect(await found({ agent })).toEqual(["good"]);
});

test("retention is off until it is set, and then deletes only older runs", async () => {
  const { name: agent, run } = await desk();
  const { id } = await run("old");
  await run("new");
  await runSql(reins, `UPDATE "Run" SET "createdAt" = '2020-01-01T00:00:00.000+00:00' WHERE id = '${id}'`);
  expect([await reins.api("GET", "/retention"), await found({ agent })]).toEqual([{ days: null }, ["old", "new"]]);
  await reins.api("PUT", "/retention", { days: 30 });
  expect(await found({ agent })).toEqual(["new"]);
});

test.each([
  ["hello", "never-calls"],
  ["good", "same-calls"],
])("ten runs of %s say that an agent is not needed, until one differs", async (input, code) => {
  const { name, run } = await desk();
  const codes = async () => (await reins.api("GET", `/agents/${name}/findings`)).items.map((finding) => finding.code);
  for (let i = 0; i < 10; i++) await run(input);
  expect(await codes()).toContain(code);
  await run("bad");
  expect(await codes()).not.toContain(code);
});

test("days begin at midnight in the viewer's zone, also where the range does not and the clocks change", async () => {
  const range = { from: "2027-03-26T15:00:00Z", to: "2027-03-29T12:00:00Z", timeZone: "Europe/Berlin" };
  const { periods } = await reins.api("GET", `/stats?${query({ ...range, periodMinutes: 1440 })}`);
  expect(periods.slice(1).map(({ from }) => from.slice(5, 16))).toEqual(["03-26T23:00", "03-27T23:00", "03-28T22:00"]);
});

test('"a tool failed" finds the runs that this ended, goes by the tool, and leaves out denials and rehearsals', async () => {
  const { name: agent, run } = await desk({
    tools: { good: {}, bad: {}, pay: { method: "POST" } },
    script({ json: { messages } }) {
      const [tool, manner] = messages[1].content.split(/\s/);
      return manner === "always" || messages.length === 2 ? call(tool) : answer("Noted.");
    },
  });
  expect((await run("bad always")).status).toBe("failed");
  await run("good rehearsed", { faults: { good: { kind: "status", status: 500 } } });
  await reins.decide(await run("pay denied"), "deny");
  expect(await found({ agent, error: "tool_error" })).toEqual(["bad always"]);
  expect(await found({ agent, error: "tool_error", tool: "good" })).toEqual([]);
  const { items } = await reins.api("GET", `/stats/tools?${query({ agent })}`);
  expect(items.filter(({ errorRate }) => errorRate > 0)).toMatchObject([{ name: "bad" }]);
});

test("tokens that were not reported are unknown, and deleting several runs says how many went", async () => {
  const { name: agent, run } = await desk({
    tools: { pay: { method: "POST" } },
    script: [{ ...answer("Hi."), usage: {} }, call("pay")],
  });
  const ids = [(await run("ended")).id, (await run("waiting")).id];
  expect((await reins.api("GET", `/runs?${query({ agent })}`)).items).toMatchObject([
    { unmetered: false },
    { unmetered: true, cost: null },
  ]);
  expect(await reins.api("POST", "/run-deletions", { ids })).toEqual({ deleted: 1 });
  expect(await found({ agent })).toEqual(["waiting"]);
});
