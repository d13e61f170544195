import { spawn, spawnSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startLoopback } from "../support/loopback";
import { createDatabase, query } from "../support/postgres";
import { scratchFolder, startReins } from "../support/reins";
import { createScenario } from "../support/scenario";
import { answer, call } from "../support/scripted-model";

const PGBOUNCER = ["pgbouncer", "/usr/sbin/pgbouncer"].find((program) => !spawnSync(program, ["--version"]).error);

/** A PgBouncer with its default settings, which pool by session. Resolves to the database's address through it. */
async function throughPgBouncer(address) {
  const { hostname, port, username, password } = new URL(address);
  const placeholder = await startLoopback(() => {});
  const own = new URL(placeholder.url);
  placeholder.stop();
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"${username}" "${password}"`);
  const settings = [
    "[databases]",
    `* = host=${hostname} port=${port}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${own.port}`,
    "unix_socket_dir =",
    "auth_file = users",
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), settings.join("\n"));
  // It refuses to run as root.
  const child = spawn(PGBOUNCER, [...(process.getuid() === 0 ? ["-u", "nobody"] : []), "pgbouncer.ini"], {
    cwd: folder,
  });
  onTestFinished(() => {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await expect.poll(() => log).toContain("process up");
  return Object.assign(new URL(address), { host: own.host }).href;
}

async function expectToWorkAt(addressOf) {
  const database = await createDatabase();
  onTestFinished(database.drop);
  await query(database.url, "CREATE SCHEMA other");
  const reins = await startReins({ env: { ...database.env, REINS_DATABASE_URL: await addressOf(database.url) } });
  onTestFinished(() => reins.stop("SIGKILL"));
  const s = await createScenario(reins, {
    tools: { pay: { method: "POST" } },
    script: [call("pay", {}), answer("Paid.")],
  });
  onTestFinished(s.stop);
  expect(await reins.decide(await s.run(), "approve")).toMatchObject({ status: "succeeded", output: "Paid." });
  expect(await query(database.url, "SELECT FROM pg_tables WHERE schemaname = 'other'")).toEqual([]);
}

test("Reins works behind a PgBouncer in session mode", async ({ skip }) => {
  skip(!PGBOUNCER, "PgBouncer is not installed; .ci/run installs it");
  await expectToWorkAt(throughPgBouncer);
});

test("Reins works with options in its address, and keeps to its own schemas", () =>
  expectToWorkAt((url) => `${url}?options=${encodeURIComponent("-c statement_timeout=60s -c search_path=other")}`));
