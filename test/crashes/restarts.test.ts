import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { createGate } from "../support/gate";
import { never } from "../support/loopback";
import { ownServer } from "../support/own-server";
import { startReins } from "../support/reins";
import { answer, call, calls, sendChunks } from "../support/scripted-model";

const done = answer("Done.");
const change = { method: "POST", confirm: false };

test("after a kill, a read and a repeatable call are sent again, and a change waits for a person", async () => {
  const reins = await ownServer();
  let respond = never;
  const stage = await reins.scenario({
    tools: { look: {}, tag: { ...change, effect: "repeatable" }, pay: change },
    script: [calls(call("look"), call("tag"), call("pay")), done],
    backend: () => respond(),
  });
  const run = await stage.run("Go.", { wait: false });
  await expect.poll(() => stage.backend.requests).toHaveLength(3);
  respond = () => ({ ok: true });
  await reins.restart("SIGKILL");

  await expect.poll(() => reins.statusOf(run)).toBe("waiting");
  const waiting = await reins.read(run);
  expect(waiting.pending).toMatchObject([{ reason: "outcome-unknown", command: { name: "pay" } }]);
  expect(stage.backend.requests.map(({ url }) => url).sort()).toEqual(["/look", "/look", "/pay", "/tag", "/tag"]);
  expect((await reins.decide(waiting, "deny")).output).toBe("Done.");
});

test("reasoning_content returns unchanged after a restart and a confirmation", async () => {
  const reins = await ownServer();
  const thinking = (_, response) =>
    sendChunks(response, [
      { choices: [{ delta: { reasoning_content: " Pay\n" } }] },
      { choices: [{ delta: { reasoning_content: "now. " } }] },
      {
        choices: [
          { delta: { tool_calls: [{ index: 0, id: "c", function: { name: "pay" } }] }, finish_reason: "tool_calls" },
        ],
      },
    ]);
  const stage = await reins.scenario({ tools: { pay: { method: "POST" } }, script: [thinking, done] });
  const waiting = await stage.run();
  await reins.restart("SIGKILL");
  await reins.decide(waiting, "approve");
  expect(stage.model.requests[1].json.messages[2].reasoning_content).toBe(" Pay\nnow. ");
});

test("SIGTERM refuses new work, lets a change finish, and leaves a hung run for the next start", async () => {
  const reins = await ownServer({ env: { REINS_LIMITS: "drainMs=200" } });
  const payment = createGate();
  const paying = await reins.scenario({
    tools: { pay: change },
    script: [call("pay"), done],
    backend: () => payment.opened,
  });
  let modelDropped = false;
  const hang = (_, response) =>
    void response.on("close", () => {
      modelDropped = true;
    });
  const hanging = await reins.scenario({ script: [hang, done] });
  const idle = await reins.scenario({ script: () => done });
  const runs = [await paying.run("Go.", { wait: false }), await hanging.run("Go.", { wait: false })];
  await expect.poll(() => [paying.backend.requests.length, hanging.model.requests.length]).toEqual([1, 1]);

  const stopped = reins.stop("SIGTERM");
  await expect
    .poll(async () => (await reins.request("POST", "/runs", { agent: idle.name, input: "Hi." })).status)
    .toBe(503);
  await expect.poll(() => modelDropped).toBe(true);
  payment.open({ paid: true });
  await stopped;
  expect(reins.child.exitCode).toBe(0);

  await reins.start();
  await expect.poll(() => Promise.all(runs.map(reins.statusOf))).toEqual(["succeeded", "succeeded"]);
  expect(paying.backend.requests).toHaveLength(1);
});

test("a second server, a wrong or missing key, a newer release's data and a damaged file are refused", {
  tags: "slow",
}, async () => {
  const reins = await ownServer();
  const starting = (env = {}) => expect(startReins({ dataFolder: reins.folder, env })).rejects;
  await starting().toThrow("Another Reins is running");
  await reins.stop();

  await starting({ REINS_SECRET: "another key altogether" }).toThrow("encryption key is not the one");
  const [key, database] = ["secret.key", "reins.db"].map((file) => join(reins.folder, file));
  renameSync(key, `${key}.away`);
  await starting().toThrow("encryption key is missing");
  renameSync(`${key}.away`, key);

  const sqlite = new Sqlite(database);
  sqlite.exec("PRAGMA user_version = 9999");
  await starting().toThrow("newer release");
  sqlite.exec("PRAGMA journal_mode = DELETE");
  sqlite.close();
  writeFileSync(database, "Not a database at all. ".repeat(100));
  await starting().toThrow(/reins.db cannot be opened: .*not a database/);
});
