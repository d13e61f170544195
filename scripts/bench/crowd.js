import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { median, msOf, times } from "./harness.js";

const CALLS = 5;
const MODEL_MS = 1000;

const megabytesOf = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

/** Many runs at once, each of six model calls that take a second. */
export const crowd = {
  sizes: [100, 1000],
  unit: "runs",
  async measure({ reins, check, ask, note, page: openPage, shown }, runs) {
    const all = (agent) => Promise.all(times(runs, () => check(ask(agent), CALLS, MODEL_MS)));
    for (let i = 0; i < 30; i++) await check(ask("command"), CALLS);
    for (const agent of ["command", "native"])
      note(`Time over the ideal, ${agent} protocol`, (await msOf(() => all(agent))) / ((CALLS + 1) * MODEL_MS));
    note("Memory after, MB", megabytesOf(reins.child.pid));

    // The browser is measured separately, because it uses the same cores.
    const page = await openPage();
    let busy = true;
    const load = all("command").finally(() => {
      busy = false;
    });
    const clicks = [];
    while (busy) {
      for (const [place, text] of [
        ["Tools", "SearchUsers"],
        ["Runs", "Weigh"],
      ]) {
        const link = page.getByRole("navigation").getByRole("link", { name: place });
        clicks.push(await msOf(() => link.click().then(() => shown(page, text))));
        await sleep(200);
      }
    }
    await load;
    note("Opening a list in the browser meanwhile, ms", median(clicks));
    note("The same at its slowest, ms", Math.max(...clicks));
  },
};
