import { expect, test } from "vitest";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";
import { runSql } from "../support/sql";

const { reins, scenario } = sharedServer();

const edit = async (path, changes) => reins.api("PUT", path, { ...(await reins.api("GET", path)), ...changes });
const errorOf = async (...request) => (await reins.request(...request)).body.error;

/** A model that answers with its role, which tells which version ran. */
const echoRole = ({ json }) => answer(json.messages[0].content.match(/Role \w/)[0]);

test("callers get the published version, through edits, a rollback and unpublishing", async () => {
  const { name, run } = await scenario({ script: echoRole, agent: { role: "Role A" } });
  const agent = `/agents/${name}`;
  const key = await reins.keyOf("operator");
  const called = async (more) =>
    (await reins.request("POST", "/runs", { agent: name, input: "Go.", wait: true, ...more }, key)).body;
  expect(await reins.api("GET", `${agent}/versions`)).toEqual({ items: [], published: null, changed: true });
  expect((await called()).error.message).toBe(`${name} is not published.`);

  expect(await Promise.all([reins.publish(name), reins.publish(name)])).toEqual([{ version: 1 }, { version: 1 }]);
  await edit(agent, { layout: { agent: { x: 1, y: 2 } } });
  expect(await reins.api("GET", `${agent}/versions`)).toMatchObject({ published: 1, changed: false });

  await edit(agent, { role: "Role B" });
  expect(await called()).toMatchObject({ output: "Role A", version: 1 });
  expect((await run()).output).toBe("Role B");
  expect((await called({ version: "draft" })).error.code).toBe("forbidden");
  expect((await called({ role: "Role X" })).error.code).toBe("invalid_input");

  await reins.api("POST", `${agent}/versions`, { note: "Now B" });
  expect(await called()).toMatchObject({ output: "Role B", version: 2 });
  await reins.api("POST", `${agent}/rollback`, { version: 1 });
  expect(await called()).toMatchObject({ output: "Role A", version: 1 });
  expect((await called({ version: 2 })).error.message).toContain("withdrawn");
  expect(await reins.api("GET", `${agent}/versions`)).toMatchObject({
    published: 1,
    changed: true,
    items: [{ version: 2, withdrawn: true, note: "Now B", by: "REINS_ADMIN_KEY" }, { withdrawn: false }],
  });
  expect((await reins.api("GET", `${agent}/versions/1`)).source.agent.role).toBe("Role A");

  const { items } = await reins.api("GET", `/runs?agent=${name}&version=1&via=api`);
  expect(items.map(({ startedBy }) => startedBy.name)).toEqual(["operator", "operator"]);
  expect((await reins.api("GET", `/runs?startedBy=${items[0].startedBy.id}`)).items).toHaveLength(3);
  expect((await reins.api("GET", "/run-filters")).starters).toEqual([items[0].startedBy]);

  expect((await errorOf("DELETE", `${agent}/versions/1`)).message).toContain("is the published one");
  expect((await errorOf("POST", `${agent}/rollback`, { version: 9 })).message).toBe(`${name} has no version 9.`);
  expect((await errorOf("POST", `${agent}/versions`, { note: "a\0b" })).code).toBe("invalid_input");
  await reins.api("DELETE", `${agent}/versions`);
  expect((await called()).error.message).toBe(`${name} is not published.`);
  expect(await reins.publish(name)).toEqual({ version: 3 });
});

test("the diff lists each field and tool, and only what was seen is published", async () => {
  const { name } = await scenario({ tools: { kept: {}, altered: {}, dropped: {} } });
  const agent = `/agents/${name}`;
  await reins.publish(name);
  await edit(agent, { maxSteps: 5 });
  await edit("/tools/altered", { action: { kind: "http", connection: name, method: "GET", path: "/new" } });
  await reins.api("POST", "/tools/dropped/rename", { to: "constructor" });
  const seen = await reins.api("GET", `${agent}/diff`);
  expect(seen).toMatchObject({
    from: { version: 1 },
    to: { version: null },
    changes: [
      { kind: "agent", name, change: "changed", fields: [{ field: "maxSteps", before: 25, after: 5 }] },
      { name: "altered", fields: [{ field: "action.path", before: "/altered", after: "/new" }] },
      { name: "constructor", change: "added" },
      { name: "dropped", change: "removed" },
    ],
  });

  await edit("/tools/kept", { confirm: "Sure?" });
  expect((await errorOf("POST", `${agent}/versions`, { digest: seen.to.digest })).code).toBe("edited_elsewhere");
  const again = await reins.api("GET", `${agent}/diff`);
  expect(await reins.api("POST", `${agent}/versions`, { digest: again.to.digest })).toEqual({ version: 2 });
  expect((await reins.api("GET", `${agent}/diff?to=2`)).changes).toEqual(again.changes);
  expect((await reins.api("GET", `${agent}/diff`)).changes).toEqual([]);
});

test("a test's result counts only for the draft and the test that produced it", async () => {
  const { name } = await scenario({ script: echoRole, agent: { role: "Role A" } });
  const agent = `/agents/${name}`;
  const saveTest = (input) => reins.api("PUT", `${agent}/tests/says-a`, { input, expect: { answerHas: ["Role A"] } });
  const results = async () => (await reins.api("GET", `${agent}/diff`)).tests[0];
  await saveTest("Go.");
  await reins.publish(name);
  await edit(agent, { role: "Role B" });
  const { from, to } = await reins.api("GET", `${agent}/diff`);
  const variants = [{ snapshot: from.snapshot }, {}];
  const evaluation = await reins.api("POST", `${agent}/evaluations`, { kind: "tests", variants, wait: true });
  expect(evaluation.variants).toMatchObject([
    { label: expect.stringMatching(/^Version 1/) },
    { snapshot: to.snapshot },
  ]);
  expect(await results()).toMatchObject({ before: { passed: 1, total: 1 }, after: { passed: 0, total: 1 } });

  await edit(agent, { role: "Role C" });
  expect(Object.keys(await results())).toEqual(["name", "before"]);
  await saveTest("Go on.");
  expect(await results()).toEqual({ name: "says-a" });
});

test("a version survives renames, and keeps its dependencies, also through an inner agent", async () => {
  const inner = await scenario({ tools: { look: {} }, script: [call("look"), answer("Seen.")] });
  const outer = await scenario({
    tools: { delegate: { action: { kind: "agent", agent: inner.name }, confirm: false } },
    script: [call("delegate", { message: "Look." }), answer("Done.")],
  });
  await reins.publish(outer.name);
  for (const path of ["/tools/delegate", "/tools/look", `/agents/${inner.name}`]) await reins.api("DELETE", path);
  for (const kind of ["models", "connections"]) await reins.api("POST", `/${kind}/${inner.name}/rename`, { to: "old" });
  await reins.api("POST", `/agents/${outer.name}/rename`, { to: "front" });
  expect(await reins.publish("front")).toEqual({ version: 2 });

  expect(await reins.run("front", "Go.", { version: 1 })).toMatchObject({ agent: "front", output: "Done." });
  expect(inner.backend.requests).toHaveLength(1);
  for (const path of ["/models/old", "/connections/old"])
    expect((await errorOf("DELETE", path)).message).toContain('needed by version 1 of "front", which');

  await reins.api("DELETE", "/agents/front/versions/1");
  await reins.api("DELETE", "/connections/old");
  expect((await errorOf("POST", "/agents/front/rollback", { version: 1 })).message).toContain("which was deleted");
});

test("removing the samples spares the demo model while a version of another agent needs it", async () => {
  const { name } = await scenario({});
  const [demo] = (await reins.api("GET", "/workspace")).demoModels;
  await edit(`/agents/${name}`, { model: demo });
  await reins.publish(name);
  await edit(`/agents/${name}`, { model: name });
  await reins.api("DELETE", "/samples");
  expect(await reins.api("GET", "/workspace")).toMatchObject({ hasSamples: false, demoModels: [demo] });
});

test("a version is compared with what was live, and a rollback does only what its preview showed", async () => {
  const { name } = await scenario({});
  let agent = `/agents/${name}`;
  async function publish(role) {
    await edit(agent, { role });
    await reins.api("POST", `${agent}/versions`, {});
  }
  for (const role of ["One", "Two"]) await publish(role);
  await reins.api("POST", `${agent}/rename`, { to: "rolled" });
  agent = "/agents/rolled";
  await reins.api("POST", `${agent}/rollback`, { version: 1 });
  await publish("Three");

  const seen = await reins.api("GET", `${agent}/rollback?version=2`);
  expect(seen).toMatchObject({ published: 3, withdrawn: true, withdraws: [3] });
  await publish("Four");
  expect((await errorOf("POST", `${agent}/rollback`, { version: 2, digest: seen.digest })).code).toBe(
    "edited_elsewhere",
  );
  const { digest, withdraws } = await reins.api("GET", `${agent}/rollback?version=2`);
  expect(withdraws).toEqual([3, 4]);
  await reins.api("POST", `${agent}/rollback`, { version: 2, digest });
  await reins.api("DELETE", `${agent}/versions`);
  await publish("Five");

  const baseOf = async (to) => (await reins.api("GET", `${agent}/diff?to=${to}`)).from?.version;
  expect(await Promise.all([1, 2, 3, 4, 5].map(baseOf))).toEqual([undefined, 1, 1, 3, undefined]);
});

test("the diff says when a tool stops asking, by whichever field", async () => {
  const { name } = await scenario({ tools: { charge: { method: "POST" }, wipe: { method: "DELETE" } } });
  await reins.publish(name);
  await edit("/tools/charge", { confirm: false });
  await edit("/tools/wipe", { effect: "read" });
  expect((await reins.api("GET", `/agents/${name}/diff`)).changes).toMatchObject([{ asks: false }, { asks: false }]);
});

test("the diff says when only Reins's own prompt has changed, or only the agent's name", async () => {
  const { name } = await scenario({});
  const agent = `/agents/${name}`;
  await reins.publish(name);
  const { snapshot } = await reins.api("GET", `${agent}/versions/1`);
  const worded = `replace(content, '"system":"', '"system":"As it once was. ')`;
  await runSql(reins, `INSERT INTO "Snapshot" SELECT 'earlier', ${worded} FROM "Snapshot" WHERE hash = '${snapshot}'`);
  await runSql(reins, `UPDATE "Version" SET snapshot = 'earlier' WHERE snapshot = '${snapshot}'`);
  expect(await reins.api("GET", `${agent}/diff`)).toMatchObject({
    notes: ["Reins's own prompt has changed. Publish to use it."],
    changes: [{ name, fields: [{ field: "system", before: expect.stringContaining("As it once was.") }] }],
  });

  await reins.publish(name);
  expect(await reins.api("GET", `${agent}/diff`)).toMatchObject({ notes: [], changes: [] });
  await reins.api("POST", `${agent}/rename`, { to: "reworded" });
  expect((await reins.api("GET", "/agents/reworded/diff")).notes).toEqual([
    `The agent was renamed from ${name} to reworded.`,
  ]);
});
