// What release 0.1 stored, on the database that it was stored in. The files in format-1/ are never made again.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { startLoopback } from "../support/loopback";
import { temporaryFolder } from "../support/own-server";
import { createDatabase, query, SECRET } from "../support/postgres";
import { ADMIN_KEY, scratchFolder, startReins } from "../support/reins";
import { answer, startModel } from "../support/scripted-model";
import { runSql } from "../support/sql";
import { PERSON } from "./write-workspace";

const FOLDER = join(import.meta.dirname, "format-1");
const pinned = (name) => brotliDecompressSync(readFileSync(join(FOLDER, `${name}.br`)));

const kind = inject("database");
const { names, key, chat, orphan, waiting, hook, chatLink, sent, answers, yaml } = JSON.parse(pinned(`${kind}.json`));

const reins = {};
const dataFolder = scratchFolder();
const cleanups = [() => rmSync(dataFolder, { recursive: true })];

/** Puts the pinned workspace into a folder or a new database, and returns the settings that open it. */
async function installWorkspace(folder) {
  if (kind === "sqlite") {
    writeFileSync(join(folder, "reins.db"), pinned("sqlite.db"));
    return { REINS_SECRET: SECRET };
  }
  const database = await createDatabase();
  cleanups.unshift(database.drop);
  await query(database.url, String(pinned("postgresql.sql")));
  return database.env;
}

beforeAll(async () => {
  const env = await installWorkspace(dataFolder);
  Object.assign(reins, await startReins({ dataFolder, env }));
  cleanups.unshift(() => reins.stop("SIGKILL"));
});

afterAll(async () => {
  for (const cleanup of cleanups) await cleanup();
});

/** Fields may have been added since, and the samples are served at this server's own address. */
async function expectAnswers(server, expected) {
  for (const [path, { baseUrl, ...body }] of expected) expect(await server.api("GET", path), path).toMatchObject(body);
}

async function emptyServer(prepare = () => {}) {
  const folder = temporaryFolder();
  const env = { REINS_SECRET: SECRET };
  prepare(folder, env);
  const server = await startReins({ dataFolder: folder, env });
  onTestFinished(() => server.stop("SIGKILL"));
  return server;
}

test("every definition, version, test, person, key and run reads as it did", async () => {
  await expectAnswers(reins, Object.entries(answers));
  expect((await reins.api("GET", `/agents/${names.desk}/triggers`)).items).toMatchObject([
    { name: "hook", template: "{{body.text}}" },
    { name: "daily", cron: "0 9 * * *", paused: true },
  ]);
  expect((await fetch(reins.url + chatLink)).status).toBe(200);
  const signIn = await fetch(`${reins.url}/api/auth/sign-in/email`, {
    method: "POST",
    headers: { origin: reins.url, "content-type": "application/json" },
    body: JSON.stringify(PERSON),
  });
  expect(signIn.status).toBe(200);
});

test("each step shows the very request that was sent, for every provider", async () => {
  expect(Object.keys(sent).length).toBeGreaterThan(40);
  for (const [id, bodies] of Object.entries(sent)) {
    for (const [step, body] of bodies.entries())
      expect((await reins.request("GET", `/runs/${id}/steps/${step}/request`)).text).toBe(body);
  }
});

test("runs belong to the agent and the tools that made them, whatever has their names now", async () => {
  const found = async (filter) => (await reins.api("GET", `/runs?${filter}`)).items;
  expect([await found(`agent=${names.reused}`), (await reins.api("GET", `/runs/${orphan}`)).status]).toEqual([
    [],
    "succeeded",
  ]);
  expect((await found("agent=Searcher&tool=seek")).map(({ input }) => input)).toContain("call find");
  const other = { conversation: "1001", context: { customer: "bob" } };
  await expect(reins.run(names.desk, "Mine?", other)).rejects.toThrow("409");
});

test("waiting runs, conversations, published versions and webhooks go on", async () => {
  const model = await startModel(() => answer("Gone on."));
  const backend = await startLoopback(() => ({ ok: true }));
  onTestFinished(() => [model, backend].map(({ stop }) => stop()));
  for (const name of [names.desk, names.inner]) {
    await reins.api("PUT", `/models/${name}`, { provider: "vllm", baseUrl: `${model.url}/v1`, model: "m" });
    await reins.api("PUT", `/connections/${name}`, { kind: "http", baseUrl: backend.url });
  }

  for (const id of [waiting.confirm, waiting.nested, waiting.unknown])
    expect((await reins.decide(await reins.api("GET", `/runs/${id}`), "approve")).output).toBe("Gone on.");
  expect(backend.requests.map(({ url, body }) => url + body)).toEqual(['/pay{"amount":5}', "/wire{}", "/hang{}"]);
  const request = async (step) => (await reins.request("GET", `/runs/${waiting.confirm}/steps/${step}/request`)).text;
  expect([await request(0), await request(1)]).toEqual([sent[waiting.confirm][0], model.requests[0].body]);

  await reins.run(names.desk, "And now?", { conversation: "1001", context: { customer: "alice" } });
  expect(model.requests.at(-1).body).toMatch(/call look.*call prices.*Tea.*And now/);

  const turn = { input: "More.", conversation: chat.conversation, wait: true };
  expect((await reins.request("POST", `/chat/${names.desk}/turns`, turn, key)).body.answer).toBe("Gone on.");
  expect(model.requests.at(-1).body).toMatch(/Second\..*Hi\..*More\./);

  const delivery = { method: "POST", headers: { "content-type": "application/json" }, body: '{"text":"Knock."}' };
  expect(await (await fetch(reins.url + hook, delivery)).text()).toContain("Gone on.");
});

test.runIf(kind === "sqlite")("its backup is restored, and its YAML is applied", { tags: "slow" }, async () => {
  const { cli } = reins;
  const restored = await emptyServer((folder) => {
    reins.settings.REINS_DATA = folder;
    cli("restore", join(FOLDER, "backup.tar.gz"));
  });
  // A restore cancels the runs that were waiting.
  const lasting = Object.entries(answers).filter(
    ([path, { status }]) => status !== "waiting" && !/approvals/.test(path),
  );
  await expectAnswers(restored, lasting);

  const file = join(temporaryFolder(), "desk.yaml");
  writeFileSync(file, yaml);
  Object.assign(restored.settings, { REINS_URL: restored.url, REINS_API_KEY: ADMIN_KEY });
  await restored.api("DELETE", "/tools/prices");
  await restored.api("DELETE", `/agents/${names.desk}`);
  restored.cli("apply", file);
  const { id, revision, updatedAt, ...agent } = answers[`/agents/${names.desk}`];
  expect(await restored.api("GET", `/agents/${names.desk}`)).toMatchObject(agent);
  expect((await restored.api("POST", "/tools/prices/try", { body: { search: "شاي" } })).content).toContain('"price":4');
});

test("an announcement that was waiting for its retry moves to the outbox", async () => {
  const folder = temporaryFolder();
  const stored = { folder, settings: await installWorkspace(folder) };
  await runSql(
    stored,
    `UPDATE "Notice" SET "dueAt" = '2999-01-01T00:00:00.000+00:00', "attempts" = 2, "problem" = 'Down.'`,
  );
  const [{ runId, seq }] = await runSql(stored, 'SELECT * FROM "Notice"');
  const server = await startReins({ dataFolder: folder, env: stored.settings });
  onTestFinished(() => server.stop("SIGKILL"));
  const payload = JSON.stringify({ run: runId, seq });
  expect(await runSql(stored, 'SELECT * FROM "OutboxMessage"')).toContainEqual(
    expect.objectContaining({ id: `${runId}-${seq}`, kind: "approval-request", payload, attempts: 2 }),
  );
  expect((await server.api("GET", "/approvals/webhook")).retrying).toBeGreaterThan(0);
});
