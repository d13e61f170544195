import { expect, test } from "vitest";
import { ADMIN_KEY } from "../../support/reins";
import { resultsOf } from "../../support/scenario";
import { answer, call, calls } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";
import { runSql } from "../../support/sql";

const { reins, scenario } = sharedServer();

const done = answer("Done.");
const page = (title, rows = 2000) => ({
  items: Array.from({ length: rows }, (_, id) => ({ id, state: id % 8 ? "closed" : "open", title })),
  next: "c77",
});

/** Calls ReadResult with the id that the conversation's first note gave. */
const reading = (input) => (request) =>
  call("ReadResult", { result: request.body.match(/\br[0-9a-f]{8}\b/)[0], ...input });

const finished = async ({ id }) =>
  (await reins.updates(id)).map(({ event }) => event).filter(({ type }) => type === "call-finished");

const partsOf = async (file) => (await runSql(reins, `SELECT "seq" FROM "FilePart" WHERE "fileId" = '${file}'`)).length;

test.each(["command", "native"])("in the %s protocol, a long list stays valid and can be counted", async (protocol) => {
  const whole = page("Counted");
  const stage = await scenario({
    agent: { protocol },
    tools: { issues: {} },
    backend: (_, response) => response.setHeader("x-total-count", "9000") && whole,
    script: [call("issues"), reading({ where: "state=open", fields: ["id"] }), reading({ offset: 1999 }), done],
  });
  const run = await stage.run();
  const [first, open, last] = resultsOf(run).map(({ content }) => JSON.parse(content));
  expect(resultsOf(run)[0].content.length).toBeLessThanOrEqual(50_000);
  expect(first).toMatchObject({ next: "c77", _headers: "x-total-count: 9000" });
  expect(first.items).toEqual(whole.items.slice(0, first.items.length));
  expect(first._shortened).toContain(`has 2000 rows in all, and only the first ${first.items.length} are shown`);
  expect(open._note).toContain("250 of the 2000 rows match");
  expect(open.rows.slice(0, 2)).toEqual([{ id: 0 }, { id: 8 }]);
  expect(last.rows).toEqual([whole.items[1999]]);
  expect(stage.backend.requests).toHaveLength(1);
  expect((await finished(run))[0].exchange.response.body).toBeUndefined();
  const offered = stage.model.requests.map(({ json }) => JSON.stringify(json.tools ?? []).includes("ReadResult"));
  expect(offered.slice(0, 2)).toEqual([false, protocol === "native"]);
});

test("a result takes no more than a part of a small window", async () => {
  const stage = await scenario({
    model: { contextWindow: 4000 },
    tools: { issues: {} },
    backend: () => page("Small", 500),
    script: [call("issues"), done],
  });
  expect((await stage.run()).steps[1].dropped).toBeUndefined();
  expect(JSON.parse(stage.model.lastMessage().content).next).toBe("c77");
});

test("only what the model may see can be read on: no secret, and no field that the trim hides", async () => {
  const stage = await scenario({
    connection: { auth: { type: "bearer", token: "a-token-of-some-length" } },
    tools: { issues: { trim: 'items.{"id": id, "title": title}', maxResultLength: 1000 } },
    backend: ({ headers }) => page(headers.authorization, 100),
    script: [call("issues"), reading({ offset: 99 }), done],
  });
  expect(JSON.parse(resultsOf(await stage.run())[1].content).rows).toEqual([{ id: 99, title: "[secret]" }]);
});

test("a later turn can read a result, and another conversation cannot", async () => {
  let result = "";
  const stage = await scenario({
    tools: { issues: {} },
    backend: () => page("Private"),
    script: [call("issues"), done, reading({ offset: 1999 }), done, () => call("ReadResult", { result }), done],
  });
  const first = await stage.run();
  const later = await stage.run("And the last?", { conversation: first.conversation });
  expect(resultsOf(later)[0].content).toContain("Private");
  result = later.steps[0].calls[0].command.body.result;
  expect(resultsOf(await stage.run())).toEqual([
    { isError: true, content: expect.stringContaining("No shortened result") },
  ]);
});

test("a rehearsed result and an inner agent's answer are shortened like any other", async () => {
  const text = JSON.stringify(page("Inner"));
  const inner = await scenario({ script: [answer(text)] });
  const stage = await scenario({
    tools: { helper: { action: { kind: "agent", agent: inner.name } } },
    script: Array(2)
      .fill([call("helper", { task: "List." }), reading({ offset: 1999 }), done])
      .flat(),
  });
  for (const faults of [undefined, { helper: { kind: "value", text } }])
    expect(JSON.parse(resultsOf(await stage.run("Go.", { faults }))[1].content).rows).toMatchObject([{ id: 1999 }]);
});

test("a file is stored once, is completed after a crash, and goes with the last run that has it", async () => {
  const stage = await scenario({
    tools: { issues: {} },
    backend: () => page("ü".repeat(300)),
    script: Array(2)
      .fill([calls(call("issues"), call("issues")), reading({ offset: 1999 }), done])
      .flat(),
  });
  const first = await stage.run();
  const [{ file }] = await finished(first);
  expect(await partsOf(file)).toBe(3);
  await runSql(reins, `DELETE FROM "FilePart" WHERE "fileId" = '${file}' AND "seq" > 0`);
  const second = await stage.run();
  expect(JSON.parse(resultsOf(second)[2].content).rows).toMatchObject([{ id: 1999 }]);

  await reins.api("DELETE", `/runs/${first.id}`);
  expect(await partsOf(file)).toBe(3);
  await reins.api("DELETE", `/runs/${second.id}`);
  expect(await partsOf(file)).toBe(0);
});

test("a run keeps its file while others that have the same one are deleted", async () => {
  const stage = await scenario({
    tools: { issues: {} },
    backend: () => page("Raced"),
    script: (request) => {
      const step = request.json.messages.filter(({ role }) => role === "tool").length;
      return step === 1 ? reading({ offset: 1999 })(request) : step === 0 ? call("issues") : done;
    },
  });
  async function runAndDelete() {
    for (let round = 0; round < 4; round++) {
      const run = await stage.run();
      expect(resultsOf(run)[1].content).toContain('"id":1999');
      await reins.api("DELETE", `/runs/${run.id}`);
    }
  }
  await Promise.all([runAndDelete(), runAndDelete(), runAndDelete()]);
});

test("a change's result is recorded even if its file cannot be stored", async () => {
  const stage = await scenario({
    tools: { issues: { method: "POST" } },
    backend: () => page("Unstored"),
    script: [call("issues"), done],
  });
  const waiting = await stage.run();
  await runSql(reins, 'ALTER TABLE "FilePart" RENAME TO "Away"');
  const run = await reins
    .decide(waiting, "approve")
    .finally(() => runSql(reins, 'ALTER TABLE "Away" RENAME TO "FilePart"'));
  expect(run.status).toBe("succeeded");
  expect(JSON.parse(resultsOf(run)[0].content)._shortened).toMatch(/2000 rows.*Ask for less/);
  expect((await finished(run))[0].file).toBeUndefined();
});

test("a fork reads on in a step that it kept, also once its origin is gone", async () => {
  const stage = await scenario({
    tools: { issues: {} },
    backend: () => page("Forked"),
    script: [call("issues"), done, done, reading({ offset: 1999 }), done],
  });
  const origin = await stage.run();
  const fork = await reins.api("POST", `/runs/${origin.id}/forks`, { keep: 1, wait: true });
  await reins.api("DELETE", `/runs/${origin.id}`);
  const later = await stage.run("And the last?", { conversation: fork.conversation });
  expect(resultsOf(later)[0].content).toContain("Forked");
});

test("a test made from a run can be read on in another way, and needs neither the run nor the tool", async () => {
  const stage = await scenario({
    tools: { issues: {} },
    backend: () => page("Kept"),
    script: [call("issues"), done, call("issues"), reading({ where: "id=1999" }), done],
  });
  const run = await stage.run();
  await reins.api("POST", `/runs/${run.id}/tests`, {});
  await reins.api("DELETE", `/runs/${run.id}`);
  const { outcomes } = await reins.api("POST", `/agents/${stage.name}/evaluations`, { kind: "tests", wait: true });
  const [mocked, read] = resultsOf(await reins.api("GET", `/runs/${outcomes[0].run}`));
  expect(mocked).toEqual(resultsOf(run)[0]);
  expect(JSON.parse(read.content).rows).toEqual([page("Kept").items[1999]]);
  expect(stage.backend.requests).toHaveLength(1);
});

test("the whole result is a download, only through its run and for those who may read that", async () => {
  const whole = page("<script>alert(1)</script>");
  const stage = await scenario({ tools: { issues: {} }, backend: () => whole, script: [call("issues"), done, done] });
  const [run, other] = [await stage.run(), await stage.run()];
  const download = ({ id }, key = ADMIN_KEY) =>
    fetch(`${reins.url}/api/v1/runs/${id}/files/${run.steps[0].calls[0].file}`, {
      headers: { authorization: `Bearer ${key}` },
    });
  const response = await download(run, await reins.keyOf("operator"));
  expect(response.headers.get("content-disposition")).toMatch(/^attachment.*\.json$/);
  expect(await response.json()).toEqual(whole);
  expect((await download(other)).status).toBe(404);
  const elsewhere = await reins.keyOf("operator", { agent: (await scenario({})).name });
  expect((await download(run, elsewhere)).status).toBe(404);
});

test("Try it shortens a result, and gives the response in its own shape to choose fields from", async () => {
  const stage = await scenario({ tools: { issues: {} }, backend: () => page("Tried", 10_000).items });
  const { content, exchange } = await stage.try("issues");
  expect(JSON.parse(content)._shortened).toMatch(/10000 rows.*Ask for less/);
  expect(JSON.parse(exchange.response.body)[0]).toEqual({ id: 0, state: "open", title: "Tried" });
});
