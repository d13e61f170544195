import { expect, test } from "vitest";
import { ownServer } from "../support/own-server";
import { answer } from "../support/scripted-model";
import { runSql } from "../support/sql";

test("snapshots and uploaded tables go a day after nothing refers to them, and no others", {
  tags: "slow",
}, async () => {
  const reins = await ownServer();
  const upload = (rows) => reins.api("POST", "/tables", { file: "a.csv", content: btoa(`name\n${rows}\n`) });
  const prices = await upload("Tea");
  const [published, dropped] = [prices.action.table, (await upload("Milk")).action.table];
  const { name, run } = await reins.scenario({
    tools: { prices },
    script: () => answer("Done."),
  });
  await reins.publish(name);
  await reins.api("DELETE", "/tools/prices");
  const ofDeletedRun = await run();
  await reins.api("DELETE", `/runs/${ofDeletedRun.id}`);
  await reins.api("PUT", `/agents/${name}`, { role: "Another.", model: name, tags: {} });
  const kept = await run();

  const column = async (query) => (await runSql(reins, query)).map((row) => Object.values(row)[0]);
  await reins.restart();
  await expect
    .poll(() => column("SELECT id FROM Unused"))
    .toEqual(expect.arrayContaining([dropped, ofDeletedRun.snapshot]));
  expect(await column('SELECT id FROM "Table"')).toHaveLength(2);

  await runSql(reins, "UPDATE Unused SET since = '2020-01-01T00:00:00.000+00:00'");
  await reins.restart();
  await expect.poll(() => column('SELECT id FROM "Table"')).toEqual([published]);
  const snapshots = await column("SELECT hash FROM Snapshot");
  expect([snapshots.includes(kept.snapshot), snapshots.includes(ofDeletedRun.snapshot)]).toEqual([true, false]);
  expect((await run("Go.", { version: "published" })).output).toBe("Done.");
});
