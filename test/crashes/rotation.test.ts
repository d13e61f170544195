import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../support/own-server";
import { createDatabase, POSTGRES_URL } from "../support/postgres";
import { nodeArgs, startReins } from "../support/reins";
import { createScenario, inputs } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { runSql } from "../support/sql";

/** A stopped server that has one of every kind of secret. */
async function workspace(env) {
  const dataFolder = temporaryFolder();
  async function start(more = {}) {
    const started = await startReins({ dataFolder, env: { ...env, ...more } });
    onTestFinished(() => started.stop("SIGKILL"));
    return started;
  }
  const reins = await start();
  const rotate = (more = {}) =>
    execFileSync(process.execPath, nodeArgs(["rotate-key"]), {
      env: { ...reins.settings, ...more },
      encoding: "utf8",
      stdio: "pipe",
    });
  const stage = await createScenario(reins, {
    model: { apiKey: "the-key-of-the-model" },
    connection: { auth: { type: "bearer", token: "the-token-of-the-back-end" } },
    tools: {
      pay: {
        method: "POST",
        inputSchema: inputs({ login: { type: "string" } }),
        bindings: { login: { token: "user" } },
      },
    },
    script: [call("pay"), answer("Paid.")],
  });
  onTestFinished(stage.stop);
  const waiting = await stage.run("Pay.", { tokens: { user: "the-callers-own-token" } });
  const trigger = `/agents/${stage.name}/triggers/hook`;
  const hookOf = ({ state }) => new URL(state.address).pathname;
  const hook = hookOf(await reins.api("PUT", trigger, { kind: "webhook" }));
  await reins.api("PUT", "/approvals/webhook", { url: stage.backend.url });
  const key = await reins.keyOf("operator");
  const [cookie] = (await fetch(reins.cli("link"), { redirect: "manual" })).headers.getSetCookie()[0].split(";");
  expect(() => rotate({ REINS_NEW_SECRET: "while the server still runs" })).toThrow("Stop every server and worker");
  await reins.stop();

  async function expectIntact(after) {
    expect((await after.decide(waiting, "approve")).output).toBe("Paid.");
    expect(stage.model.requests.at(-1).headers.authorization).toBe("Bearer the-key-of-the-model");
    expect(stage.backend.requests).toMatchObject([
      { headers: { authorization: "Bearer the-token-of-the-back-end" }, json: { login: "the-callers-own-token" } },
    ]);
    expect(hookOf(await after.api("GET", trigger))).toBe(hook);
    expect((await after.api("GET", "/approvals/webhook")).origin).toBe(stage.backend.url);
    expect((await after.run("SupportAgent", "Where is order SP-1024?")).output).toContain("shipped");
    expect((await after.request("GET", "/me", undefined, key)).status).toBe(200);
    expect((await fetch(`${after.url}/api/v1/me`, { headers: { cookie } })).status).toBe(401);
    expect((await after.api("GET", "/audit?action=keys.rotate")).items).toHaveLength(1);
  }
  return { reins, start, rotate, expectIntact };
}

test("rotating secret.key is all or nothing, and finishes when it is run again after being cut off", {
  tags: "slow",
}, async () => {
  const { reins, start, rotate, expectIntact } = await workspace({});
  const file = join(reins.folder, "secret.key");
  const former = readFileSync(file, "utf8");

  await runSql(
    reins,
    `CREATE TRIGGER fault BEFORE DELETE ON Session BEGIN INSERT INTO Setting VALUES (NULL, NULL); END`,
  );
  expect(() => rotate()).toThrow("The rotation did not finish");
  await (await start()).stop();
  await runSql(reins, "DROP TRIGGER fault");

  const [, kept] = rotate().match(/kept in (.*)/);
  expect(readFileSync(kept, "utf8")).toBe(former);
  // As if it had died between the commit and replacing the file.
  renameSync(file, `${file}.next`);
  writeFileSync(file, former);
  await expect(start()).rejects.toThrow("not the one that this data was written with");
  rotate();
  await expectIntact(await start());
});

test.runIf(POSTGRES_URL)("rotating REINS_SECRET on PostgreSQL shuts out the old key", { tags: "slow" }, async () => {
  const database = await createDatabase();
  onTestFinished(database.drop);
  const { start, rotate, expectIntact } = await workspace(database.env);
  const next = "the key that comes next";
  expect(() => rotate()).toThrow("set REINS_NEW_SECRET");
  expect(() => rotate({ REINS_SECRET: "not the present key", REINS_NEW_SECRET: next })).toThrow("not the one");
  rotate({ REINS_NEW_SECRET: next });
  await expect(start()).rejects.toThrow("not the one that this data was written with");
  const after = await start({ REINS_SECRET: next });
  await expectIntact(after);

  // A server that is cut off from the database is not seen, and comes back with the old key.
  after.child.kill("SIGSTOP");
  const others = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'reins'";
  await runSql(after, `SELECT pg_terminate_backend(pid) ${others}`);
  await expect.poll(() => runSql(after, `SELECT pid ${others}`)).toEqual([]);
  rotate({ REINS_SECRET: next, REINS_NEW_SECRET: "the key that comes last" });
  after.child.kill("SIGCONT");
  const saving = () => after.request("PUT", "/connections/late", { kind: "http", baseUrl: after.url });
  await expect.poll(async () => (await saving()).text).toContain("not the one that this data was written with");
});
