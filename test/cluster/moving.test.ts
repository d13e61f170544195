import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { ownServer, temporaryFolder } from "../support/own-server";
import { createDatabase, query } from "../support/postgres";
import { nodeArgs, startReins } from "../support/reins";
import { answer, call } from "../support/scripted-model";

const MODELS = [...readFileSync("prisma/schema.prisma", "utf8").matchAll(/^model (\w+) \{(.*?)^\}/gms)];
const TABLES = MODELS.map(([, name, fields]) => fields.match(/@@map\("(\w+)"\)/)?.[1] ?? name);
const COUNTS = TABLES.map((table) => `SELECT '${table}' AS name, CAST(count(*) AS integer) AS n FROM "${table}"`).join(
  " UNION ALL ",
);

const cli = (env, ...args) => execFileSync(process.execPath, nodeArgs(args), { env, encoding: "utf8", stdio: "pipe" });

async function emptyDatabase() {
  const database = await createDatabase();
  onTestFinished(database.drop);
  return database;
}

async function serverWith(options) {
  const reins = await startReins(options);
  onTestFinished(() => reins.stop("SIGKILL"));
  return reins;
}

test("a workspace moves to PostgreSQL whole, is backed up there, and is restored into either database", async () => {
  const before = await ownServer();
  const stage = await before.scenario({
    tools: { pay: { method: "POST" } },
    connection: { auth: { type: "bearer", token: "a token that must survive" } },
    script: ({ json }) =>
      json.messages.at(-1).content.includes("Pay") ? call("pay", '{"id":12345678901234567890}') : answer("تم\u0000."),
  });
  await before.publish(stage.name);
  await before.api("PUT", `/agents/${stage.name}/tests/greets`, { input: "Hi." });
  // More rows than one page of the copy holds.
  await before.api("POST", `/agents/${stage.name}/evaluations`, {
    kind: "tests",
    repeats: 100,
    variants: [{}, {}, {}],
    wait: true,
  });
  const [finished, waiting, key] = [await stage.run("你好"), await stage.run("Pay."), await before.keyOf("operator")];
  // A file of several parts.
  const long = "é\0".repeat(150_000);
  const lister = await before.scenario({
    tools: { list: {} },
    backend: () => long,
    script: [call("list"), answer("Listed.")],
  });
  const listed = await lister.run();
  const file = `/runs/${listed.id}/files/${listed.steps[0].calls[0].file}`;
  const [cookie] = (await fetch(before.cli("link"), { redirect: "manual" })).headers.getSetCookie()[0].split(";");
  const paths = ["/runs?kind=test&limit=1000", "/runs", "/agents", "/keys", `/runs/${finished.id}/export`];
  const everything = (reins) => Promise.all(paths.map(async (path) => (await reins.request("GET", path)).text));
  const stored = await everything(before);

  const database = await emptyDatabase();
  const env = { REINS_DATABASE_URL: database.url };
  const move = () => cli({ ...before.settings, ...env }, "move");
  expect(move).toThrow("Stop it before moving");
  await before.stop();
  await expect(serverWith({ dataFolder: before.folder, env })).rejects.toThrow("Run `reins move` first");
  expect(() => cli(env, "cancel-runs")).toThrow("holds no workspace");
  const [, kept] = move().match(/kept in (.*)/);
  expect(await query(database.url, COUNTS)).toEqual(
    expect.arrayContaining(new Sqlite(join(kept, "reins.db")).prepare(COUNTS).all()),
  );
  expect(move).toThrow("no SQLite data");
  await expect(before.start()).rejects.toThrow("is in PostgreSQL, so set REINS_DATABASE_URL");
  expect(() => cli({ ...env, REINS_DATA: kept }, "move")).toThrow("holds a workspace already");

  const after = await serverWith({ dataFolder: before.folder, env });
  expect(await everything(after)).toEqual(stored);
  expect((await after.api("GET", file)) === long).toBe(true);
  expect((await fetch(`${after.url}/api/v1/me`, { headers: { cookie } })).status).toBe(200);
  expect(() => cli({ ...after.settings, REINS_SECRET: "not the server's key" }, "link")).toThrow(
    "another encryption key",
  );
  const archive = join(temporaryFolder(), "backup.tar.gz");
  after.cli("backup", archive);
  const decision = { callId: waiting.pending[0].callId, decision: "approve", wait: true };
  expect((await after.request("POST", `/runs/${waiting.id}/decisions`, decision, key)).body.status).toBe("succeeded");
  expect(stage.backend.requests).toMatchObject([
    { body: '{"id":12345678901234567890}', headers: { authorization: "Bearer a token that must survive" } },
  ]);

  for (const env of [{}, { REINS_DATABASE_URL: (await emptyDatabase()).url }]) {
    const dataFolder = temporaryFolder();
    expect(cli({ ...env, REINS_DATA: dataFolder }, "restore", archive)).toContain("now cancelled: 1");
    const restored = await serverWith({ dataFolder, env });
    expect(await restored.api("GET", `/runs/${finished.id}`)).toEqual(finished);
    expect((await restored.api("GET", file)) === long).toBe(true);
    expect((await restored.api("GET", `/runs/${waiting.id}`)).error.code).toBe("restored");
  }

  const unfinished = await after.run(stage.name, "Pay.");
  expect(after.cli("cancel-runs")).toContain("cancelled: 1");
  expect((await after.api("GET", `/runs/${unfinished.id}`)).status).toBe("cancelled");
});
