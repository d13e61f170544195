import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, startReins } from "../../test/support/reins";
import { expect, test } from "../fixtures";

const MAX_MB = 550;

const installed = () =>
  readdirSync(process.env.REINS_TEST_INSTALLED, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

test(`the installation takes under ${MAX_MB} MB`, () => {
  const megabytes = Math.round(installed().reduce((sum, file) => sum + lstatSync(file).blocks * 512, 0) / 1e6);
  console.log(`It takes ${megabytes} MB.`);
  expect(megabytes).toBeLessThan(MAX_MB);
});

test("data goes to the user's data folder, and nothing is written into the installation", async () => {
  const [home, before] = [scratchFolder(), installed()];
  const reins = await startReins({ env: { HOME: home, REINS_DATA: "" } });
  expect((await reins.run("BookingAgent", "Book an hour with Lynne tomorrow at 10.")).status).toBe("waiting");
  for (const path of ["/sign-in", "/icon.svg"]) expect((await fetch(reins.url + path)).status).toBe(200);
  const [, folder] = reins.output().match(/with its data in (.*)/);
  await reins.stop();
  expect([folder.startsWith(home), existsSync(join(folder, "reins.db"))]).toEqual([true, true]);
  expect(installed()).toEqual(before);
  rmSync(home, { recursive: true });
});
