import { join } from "node:path";
import Database from "libsql";
import { expect, inject, test } from "vitest";
import { cronOf, PRESETS, presetOf } from "../../components/channels/triggers/presets";
import { ownServer } from "../support/own-server";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const echo = (request) => answer(`Read: ${request.json.messages.at(-1).content}`);
const JSON_TYPE = { "content-type": "application/json" };
const EVERY_SECOND = { kind: "schedule", cron: "* * * * * *", message: "Report." };

const pathOf = (agent, name = "hook") => `/agents/${agent}/triggers/${name}`;
const stateOf = async (agent, server = reins) => (await server.api("GET", pathOf(agent))).state;
const runsOf = async (agent, server = reins) => (await server.api("GET", `/runs?agent=${agent}`)).items;

async function post(address, body, headers = {}) {
  const response = await fetch(address, { method: "POST", body, headers });
  return { status: response.status, ...(await response.json()) };
}

async function webhook(spec = {}, setUp = {}) {
  const { name } = await scenario({ script: echo, ...setUp });
  await reins.publish(name);
  const { state } = await reins.api("PUT", pathOf(name), { kind: "webhook", ...spec });
  const messageOf = async (body, headers, query = "") =>
    (await reins.api("GET", `/runs/${(await post(state.address + query, body, headers)).id}`)).input;
  return { name, address: state.address, messageOf };
}

test("a webhook runs the published version with JSON, a form or text as the message", async () => {
  const { name, address, messageOf } = await webhook();
  await reins.api("PUT", `/agents/${name}`, { ...(await reins.api("GET", `/agents/${name}`)), role: "A draft." });
  const { status, id } = await post(address, '{"id": 12345678901234567890}', JSON_TYPE);
  expect(status).toBe(202);
  const run = { input: '{"id":12345678901234567890}', version: 1, via: "webhook" };
  expect(await reins.api("GET", `/runs/${id}`)).toMatchObject(run);
  expect(await stateOf(name)).toMatchObject({ last: { run: id }, runs: [{ id }] });
  expect(await messageOf(new URLSearchParams("a=1&b=ü&b=2"))).toBe('{"a":"1","b":["ü","2"]}');
  expect(await messageOf("Plain \0 words")).toBe("Plain \0 words");
});

test("a template substitutes, and evaluates nothing", async () => {
  const template = "{{ body.who.0.name }}|{{body.gone}}|{{body.constructor}}|{{headers.X-Event}}|{{query.from}}";
  const { name, messageOf } = await webhook({ template });
  const body = '{"who":[{"name":"{{headers.host}} $&"}]}';
  expect(await messageOf(body, { "x-event": "push" }, "?from=shop")).toBe(
    "{{headers.host}} $&|(missing)|(missing)|push|shop",
  );
  const refused = await reins.request("PUT", pathOf(name), { kind: "webhook", template: "{{1 + 1}}" });
  expect(refused.body.error.message).toContain("{{1 + 1}} must begin with body");
});

test("a repeated delivery starts one run", async () => {
  const { name, address } = await webhook();
  for (const header of ["idempotency-key", "webhook-id", "x-github-delivery"]) {
    const answers = await Promise.all([1, 2, 3].map(() => post(address, "Once.", { [header]: header })));
    expect(answers).toEqual(Array(3).fill({ status: 202, id: answers[0].id }));
  }
  expect((await post(address, "Another.", { "webhook-id": "webhook-id" })).status).toBe(409);
  expect(await runsOf(name)).toHaveLength(3);
});

test("a sender can wait for the answer, and learns when a person is needed", async () => {
  const script = [answer("Done."), call("pay")];
  const { address } = await webhook({ wait: true }, { script, tools: { pay: { method: "POST" } } });
  const next = () => fetch(address, { method: "POST", body: "Go." }).then(async (r) => [r.status, await r.json()]);
  expect(await next()).toMatchObject([200, { status: "succeeded", output: "Done." }]);
  expect(await next()).toMatchObject([202, { status: "waiting" }]);
  expect(await next()).toMatchObject([200, { status: "failed", error: { message: expect.stringContaining("trace") } }]);
});

test("a bad delivery is refused with its cause, which the builder sees too", async () => {
  const { name, address } = await webhook({ template: "{{body}}{{body}}" });
  for (const [body, headers, status, cause] of [
    ["{", JSON_TYPE, 400, "not valid JSON"],
    ["", {}, 400, "message is empty"],
    ["x", { "content-type": "image/png" }, 400, "not image/png"],
    ["x", { "content-type": "text/plain; charset=latin1" }, 400, "UTF-8"],
    ["x", { "content-encoding": "gzip" }, 400, "compressed"],
    ["[".repeat(300) + "]".repeat(300), JSON_TYPE, 400, "nests deeper"],
    ["x".repeat(600_000), {}, 413, "longer than"],
    ["x".repeat(2 ** 20 + 1), {}, 413, "1 MB"],
  ]) {
    expect(await post(address, body, headers)).toMatchObject({
      status,
      error: { message: expect.stringContaining(cause) },
    });
    expect((await stateOf(name)).last.problem).toContain(cause);
  }
  expect((await fetch(address)).status).toBe(405);
  expect(await runsOf(name)).toEqual([]);
});

test("an address outlasts edits and a rename, until it is replaced or its agent is deleted", async () => {
  const { name, address } = await webhook();
  await reins.api("PUT", pathOf(name), { ...(await reins.api("GET", pathOf(name))), paused: true });
  expect(await post(address, "Go.")).toMatchObject({ status: 409, error: { message: "This webhook is paused." } });
  expect(await reins.api("POST", `${pathOf(name)}/try`, { body: "Tried." })).toMatchObject({ input: "Tried." });
  await reins.api("PUT", pathOf(name), { kind: "webhook", wait: true });
  await reins.api("POST", `/agents/${name}/rename`, { to: "renamed" });
  expect(await post(address, "Go.")).toMatchObject({ output: expect.stringContaining("Go.") });

  const replaced = (await reins.api("POST", `${pathOf("renamed")}/address`)).state.address;
  for (const wrong of [address, `${replaced}x`, `${reins.url}/hooks/%00/x`])
    expect((await post(wrong, "Go.")).status).toBe(404);
  expect(await post(replaced, "Go.")).toMatchObject({ output: expect.any(String) });
  expect(reins.output()).not.toContain(replaced.split("/").at(-1));
  await reins.api("DELETE", "/agents/renamed");
  expect((await post(replaced, "Go.")).status).toBe(404);
});

test("a schedule is put into words, and a skipped or doubled hour fires once", async () => {
  const preview = (cron, after, timeZone = "Europe/Berlin") =>
    reins.request("POST", "/previews/schedule", { cron, timeZone, after });
  expect((await preview("30 2 * * *", "2027-03-27T00:00:00Z")).body).toEqual({
    sentence: "At 02:30, every day (Europe/Berlin)",
    next: ["2027-03-27T01:30:00.000Z", "2027-03-28T01:30:00.000Z", "2027-03-29T00:30:00.000Z"],
  });
  expect((await preview("30 2 * * *", "2027-10-31T00:30:01Z")).body.next[0]).toBe("2027-11-01T01:30:00.000Z");
  expect((await preview("15 2 * * *", "2027-10-01T00:00:00Z", "Australia/Lord_Howe")).body.next).toEqual([
    "2027-10-01T15:45:00.000Z",
    "2027-10-02T15:45:00.000Z",
    "2027-10-03T15:15:00.000Z",
  ]);
  for (const cron of ["", "* * *", "61 * * * *", "0 0 30 2 *", "H * * * *"])
    expect((await preview(cron)).body.error.message, cron).toContain("is not a cron expression");

  const gaps = { time: "07:05", weekday: "0", day: "L" };
  for (const preset of Object.keys(PRESETS)) {
    const cron = cronOf(preset, gaps);
    expect(cronOf(presetOf(cron).preset, presetOf(cron))).toBe(cron);
    expect((await preview(cron)).body.next).toHaveLength(3);
  }
  expect(presetOf("0 9,17 * * *").preset).toBeUndefined();
});

test("a schedule needs a published version, and skips while its last run is unfinished", async () => {
  const { name } = await scenario({ script: () => call("pay"), tools: { pay: { method: "POST" } } });
  const problem = async () => (await stateOf(name)).last?.problem;
  await reins.api("PUT", pathOf(name), { ...EVERY_SECOND, timeZone: "Asia/Tokyo" });
  await expect.poll(problem).toBe(`${name} is not published.`);
  await reins.publish(name);
  await expect.poll(problem).toBe("Skipped, since its last run was still waiting.");
  expect(await runsOf(name)).toMatchObject([{ input: "Report.", via: "schedule", version: 1 }]);

  await reins.api("PUT", pathOf(name), { ...EVERY_SECOND, overlap: true });
  await expect.poll(async () => (await runsOf(name)).length).toBeGreaterThan(1);
  expect((await reins.api("PUT", pathOf(name), { ...EVERY_SECOND, paused: true })).state.next).toEqual([]);
});

// Its own server is on SQLite, so once is enough.
test.runIf(inject("database") === "sqlite")(
  "across restarts, missed times fire once, and a due time never fires twice",
  { tags: "slow" },
  async () => {
    const server = await ownServer();
    const { name } = await server.scenario({ script: echo });
    await server.publish(name);
    const yearly = { kind: "schedule", cron: `0 0 1 ${((new Date().getMonth() + 6) % 12) + 1} *`, overlap: true };
    for (const each of ["missed", "repeated", "restored"])
      await server.api("PUT", pathOf(name, each), { ...yearly, message: each });

    /** Kills the server, sets due times back as that much downtime would, and waits until the next one has dealt with them. */
    async function restartWith(dueTimes) {
      await server.stop("SIGKILL");
      const db = new Database(join(server.folder, "reins.db"));
      for (const [each, year] of Object.entries(dueTimes))
        db.prepare("UPDATE Trigger SET dueAt = ? WHERE name = ?").run(`${year}-01-01T00:00:00.000+00:00`, each);
      await server.start();
      const overdue = db.prepare("SELECT name FROM Trigger WHERE dueAt < ?");
      await expect.poll(() => overdue.all(new Date().toISOString())).toEqual([]);
      db.close();
      return (await runsOf(name, server)).map(({ input }) => input).sort();
    }
    expect(await restartWith({ missed: 2001, repeated: 2020, restored: 1970 })).toEqual(["missed", "repeated"]);
    // As if the kill had come after the run was stored, and before the due time moved.
    expect(await restartWith({ repeated: 2020 })).toEqual(["missed", "repeated"]);
  },
);

test("a trigger that was read before someone paused or deleted it is not saved over that", async () => {
  const { name } = await webhook();
  const path = pathOf(name);
  const opened = await reins.api("GET", path);
  await reins.api("PUT", path, { ...opened, paused: true });
  expect((await reins.request("PUT", path, { ...opened, wait: true })).body.error.code).toBe("edited_elsewhere");
  expect((await reins.request("PUT", path, { kind: "webhook", revision: 0 })).body.error.code).toBe("conflict");
  const paused = await reins.api("GET", path);
  expect(paused).toMatchObject({ paused: true, wait: false });
  await reins.api("DELETE", path);
  expect((await reins.request("PUT", path, paused)).body.error.message).toContain("was deleted elsewhere");
});
