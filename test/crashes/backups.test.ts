import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { SignJWT } from "jose";
import { expect, test } from "vitest";
import { ownServer, temporaryFolder } from "../support/own-server";
import { nodeArgs } from "../support/reins";
import { resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { runSql } from "../support/sql";

const TOKEN = "token-of-the-back-end";

const cli = async (env, ...args) => (await promisify(execFile)(process.execPath, nodeArgs(args), { env })).stdout;

test("a backup made under load restores elsewhere, secrets and all, and replays no payment", async () => {
  const reins = await ownServer();
  const stage = await reins.scenario({
    tools: { pay: { method: "POST" } },
    connection: { auth: { type: "bearer", token: TOKEN } },
    script: ({ json }) => (json.messages.at(-1).content.startsWith("Pay.") ? call("pay") : answer("Done.")),
  });
  const finished = await stage.run("Hello.");
  const waiting = await stage.run("Pay.");
  const archive = join(temporaryFolder(), "backup.tar.gz");
  let written = false;
  const writing = cli(reins.settings, "backup", archive).finally(() => {
    written = true;
  });
  while (!written) expect((await stage.run("Hello.")).status).toBe("succeeded");
  expect(await writing).toContain("holds the encryption key");
  expect(statSync(archive).mode & 0o077).toBe(0);
  await reins.decide(waiting, "approve");
  await expect(cli(reins.settings, "backup", archive)).rejects.toThrow("exists already");
  await expect(cli(reins.settings, "restore", archive)).rejects.toThrow("Stop it before restoring");

  const dataFolder = join(temporaryFolder(), "new");
  expect(await cli({ REINS_DATA: dataFolder }, "restore", archive)).toContain("now cancelled");
  const restored = await ownServer({ dataFolder });
  expect(await restored.read(finished)).toEqual(finished);
  const cancelled = await restored.read(waiting);
  expect(cancelled).toMatchObject({ status: "cancelled", error: { code: "restored" } });
  expect(resultsOf(cancelled)[0].content).toContain("may or may not");
  await expect(restored.decide(waiting, "approve")).rejects.toThrow("409");
  expect(stage.backend.requests).toHaveLength(1);

  await restored.decide(await restored.run(stage.name, "Pay."), "approve");
  expect(stage.backend.requests[1].headers.authorization).toBe(`Bearer ${TOKEN}`);
});

test("a backup without its key needs the right one, and a restore never destroys what was there", {
  tags: "slow",
}, async () => {
  const reins = await ownServer();
  const [archive, cut] = ["backup.tar.gz", "cut.tar.gz"].map((name) => join(temporaryFolder(), name));
  const withWrongKey = { ...reins.settings, REINS_SECRET: "another key altogether" };
  await expect(cli(withWrongKey, "backup", archive)).rejects.toThrow("not the one");
  await cli(reins.settings, "backup", archive, "--no-key");
  const later = await reins.run("SupportAgent", "Where is order SP-1024?");
  await reins.stop("SIGKILL");

  const elsewhere = { REINS_DATA: temporaryFolder() };
  await expect(cli(elsewhere, "restore", archive)).rejects.toThrow("holds no encryption key");
  await expect(cli({ ...elsewhere, REINS_SECRET: "another key altogether" }, "restore", archive)).rejects.toThrow(
    "not the one",
  );
  writeFileSync(cut, readFileSync(archive).subarray(0, 2000));
  await expect(cli(reins.settings, "restore", cut)).rejects.toThrow("cannot be read as a backup");
  expect(readdirSync(reins.folder)).not.toContain("backups");

  const former = (await cli(reins.settings, "restore", archive)).match(/kept in (.*)/)[1];
  await reins.start();
  await expect(reins.read(later)).rejects.toThrow("404");
  expect(await (await ownServer({ dataFolder: former })).read(later)).toEqual(later);
});

test("a schedule that fell due after the backup was made does not fire again when it is restored", {
  tags: "slow",
}, async () => {
  const reins = await ownServer();
  await reins.publish("SupportAgent");
  await reins.api("PUT", "/agents/SupportAgent/triggers/yearly", {
    kind: "schedule",
    cron: "0 0 1 1 *",
    message: "Hi.",
  });
  await reins.stop();
  await runSql(reins, `UPDATE "Trigger" SET "dueAt" = '2020-01-01T00:00:00.000+00:00'`);
  const archive = join(temporaryFolder(), "backup.tar.gz");
  await cli(reins.settings, "backup", archive);
  await cli(reins.settings, "restore", archive);
  await reins.start();
  await expect.poll(() => runSql(reins, `SELECT 1 FROM "Trigger" WHERE "dueAt" > '2021'`)).toHaveLength(1);
  expect((await reins.api("GET", "/runs")).items).toEqual([]);
});

test("a restore signs everyone out, and gives back no access that was taken away since", { tags: "slow" }, async () => {
  const reins = await ownServer();
  const auth = (path, body) =>
    fetch(`${reins.url}/api/auth/${path}`, {
      method: "POST",
      headers: { origin: reins.url, "content-type": "application/json" },
      body: JSON.stringify({ password: "a long password", ...body }),
    });
  const invite = async () => (await reins.api("POST", "/invitations", { role: "builder" })).link.split("#")[1];
  async function admit(name) {
    const joined = await auth("join", { token: await invite(), name, email: `${name}@example.com` });
    return joined.headers.getSetCookie()[0].split(";")[0];
  }
  const [cookies, token] = [[await admit("gone"), await admit("stays")], await invite()];
  const [gone, stays] = (await reins.api("GET", "/people")).items;
  const makeKey = (name) => reins.api("POST", "/keys", { name });
  const [revoked, leaked] = [await makeKey("revoked"), await makeKey("leaked")];
  await reins.api("PUT", "/agents/SupportAgent/chat-link", {});
  await reins.publish("BookingAgent");
  const link = (await reins.api("PUT", "/agents/BookingAgent/chat-link", {})).url.split("/").at(-1);
  async function customerOfNewSecret() {
    const { secret } = await reins.api("POST", "/agents/BookingAgent/chat-link/secret", {});
    const token = new SignJWT({ sub: "ann" }).setProtectedHeader({ alg: "HS256" }).setExpirationTime("30m");
    return `${link}.${await token.sign(Buffer.from(secret))}`;
  }
  const customers = [await customerOfNewSecret()];
  const hook = "/agents/SupportAgent/triggers/hook";
  await reins.api("PUT", hook, { kind: "webhook" });
  const archive = join(temporaryFolder(), "backup.tar.gz");
  await cli(reins.settings, "backup", archive);

  await reins.api("DELETE", `/people/${gone.id}`);
  await reins.api("PUT", `/people/${stays.id}/role`, { role: "chat" });
  await reins.api("DELETE", `/keys/${revoked.id}`);
  const replaced = await reins.api("POST", `/keys/${leaked.id}/replace`);
  await reins.api("DELETE", "/agents/SupportAgent/chat-link");
  customers.push(await customerOfNewSecret());
  const addressOf = ({ state }) => new URL(state.address).pathname;
  const address = addressOf(await reins.api("POST", `${hook}/address`));
  await reins.stop("SIGKILL");
  expect(await cli(reins.settings, "restore", archive)).not.toContain("These have access");
  await reins.start();

  const statuses = async (...requests) => (await Promise.all(requests)).map(({ status }) => status);
  const me = (headers) => fetch(`${reins.url}/api/v1/me`, { headers });
  expect(await statuses(...cookies.map((cookie) => me({ cookie })), auth("invitation", { token }))).toEqual([
    401, 401, 404,
  ]);
  expect(await statuses(...[gone, stays].map(({ email }) => auth("sign-in/email", { email })))).toEqual([401, 200]);
  const keys = [revoked, leaked, replaced].map(({ key }) => me({ authorization: `Bearer ${key}` }));
  expect(await statuses(...keys)).toEqual([401, 401, 200]);
  expect((await reins.api("GET", "/people")).items).toMatchObject([{ email: stays.email, role: "chat" }]);
  expect((await reins.api("GET", "/agents/SupportAgent/chat-link")).url).toBeUndefined();
  expect(await statuses(...customers.map((key) => reins.request("GET", "/chat", undefined, key)))).toEqual([401, 200]);
  expect(addressOf(await reins.api("GET", hook))).toBe(address);

  // If the current database is unreadable, the restore lists the people and keys to review.
  const damaged = temporaryFolder();
  writeFileSync(join(damaged, "reins.db"), "Not a database. ".repeat(100));
  expect(await cli({ REINS_DATA: damaged }, "restore", archive)).toMatch(/gone@example.com.*API key "revoked"/s);
});
