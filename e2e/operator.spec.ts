import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { never } from "../test/support/loopback";
import { createDatabase, POSTGRES_URL, query } from "../test/support/postgres";
import { BIN, startReins } from "../test/support/reins";
import { answer, call } from "../test/support/scripted-model";
import { NO_POSTGRES } from "../test/support/tool-sources";
import { expect, test } from "./fixtures";

test.use({ ownServer: true });

test.skip(!POSTGRES_URL, NO_POSTGRES);

const cleanUps = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function emptyDatabase() {
  const database = await createDatabase();
  cleanUps.push(database.drop);
  return database.url;
}

const refuse = (_, response) => void response.writeHead(400).end();
const daysAgo = (days) => new Date(Date.now() - days * 24 * 3600_000).toISOString().slice(0, 16);

test("an operator moves to PostgreSQL, rotates keys, loses a worker, restores, and finds last week's failure", {
  tag: "@cluster",
}, async ({ page, reins, scenario }) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const env = { REINS_DATABASE_URL: await emptyDatabase() };
  const cli = (...args) => execFileSync(process.execPath, [BIN, ...args], { env: { ...reins.settings, ...env } });
  async function start(command, more = {}) {
    const started = await startReins({ command, dataFolder: reins.folder, env: { ...env, ...more } });
    cleanUps.push(() => started.stop("SIGKILL"));
    return started;
  }
  // On the first server's port, so that the page and the fixtures go on working.
  const serve = () => start("serve", { PORT: new URL(reins.url).port, REINS_CONCURRENCY: "0" });

  const { name, run, backend } = await scenario({
    connection: { auth: { type: "bearer", token: "the-token-that-leaked" } },
    tools: { pay: { method: "POST", confirm: false } },
    script: [refuse, refuse, call("pay"), answer("I will check.")],
    backend: never,
  });
  const [old] = [await run("Last week's."), await run("Today's.")];
  const leaked = await reins.keyOf("operator");
  reins.child.kill();
  await expect.poll(() => reins.child.exitCode).toBe(0);
  cli("move");
  await query(env.REINS_DATABASE_URL, `UPDATE "Run" SET "createdAt" = '${daysAgo(5)}' WHERE id = '${old.id}'`);
  const [server, doomed] = await Promise.all([serve(), start("worker")]);

  await page.goto("/settings");
  await button("Replace").click();
  await page.getByRole("dialog").getByRole("button", { name: "Replace" }).click();
  const key = await page.locator("pre").textContent();
  await button("Done").click();
  await page.getByRole("link", { name: "Connections" }).click();
  await button(name).click();
  await page.getByLabel("Token", { exact: true }).fill("the-token-that-is-new");
  await button("Save connection").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  const paying = await server.run(name, "Pay.", { wait: false });
  await expect
    .poll(() => backend.requests)
    .toMatchObject([{ headers: { authorization: "Bearer the-token-that-is-new" } }]);
  await doomed.stop("SIGKILL");
  const survivor = start("worker");
  await page.goto(`/runs/${paying.id}`);
  await page.getByRole("button", { name: /^Deny|^Do not/ }).click();
  await expect(page.getByText("Succeeded")).toBeVisible();
  expect(backend.requests).toHaveLength(1);

  const archive = join(reins.folder, "nightly.tar.gz");
  await Promise.all([page.goto("about:blank"), server.stop("SIGKILL"), (await survivor).stop("SIGKILL")]);
  cli("backup", archive);
  env.REINS_DATABASE_URL = await emptyDatabase();
  cli("restore", archive);
  const restored = await serve();
  const statusWith = async (secret) => (await restored.request("GET", "/me", undefined, secret)).status;
  expect([await statusWith(leaked), await statusWith(key)]).toEqual([401, 200]);

  await page.goto(restored.cli("link"));
  await page.goto("/runs");
  await expect(page.getByRole("row", { name: "Today's." })).toBeVisible();
  await page.getByLabel("Status").selectOption("Failed");
  await expect(page).toHaveURL(/status=failed/);
  await page.getByLabel("Period").selectOption("Last 7 days");
  await expect(page).toHaveURL(/from=/);
  await page.getByLabel("Until").fill(daysAgo(2));
  await expect(page.getByRole("row", { name: /'s\./ })).toContainText(["Last week's."]);
  await expect(page.getByRole("row", { name: "Today's." })).toHaveCount(0);
});
