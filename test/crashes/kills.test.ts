import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ownServer } from "../support/own-server";
import { startOrderLoad } from "./orders";

const RUNS_PER_BATCH = 6;
const SEED = Number(process.env.SEED ?? 1);

async function killUnderLoad(kills) {
  const reins = await ownServer();
  // Each kill comes at a seeded request to the model or the back end, plus a seeded few milliseconds.
  const moments = fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 70 }), fc.nat(8))), {
    seed: SEED,
    numRuns: kills,
  });
  let onRequest = () => {};
  const load = await startOrderLoad(
    reins.scenario,
    () => reins,
    () => {
      onRequest();
      return sleep(3);
    },
  );

  for (const [requests, delayMs] of moments) {
    let left = requests;
    let killed = null;
    onRequest = () => {
      if (--left === 0) killed = sleep(delayMs).then(() => reins.stop("SIGKILL"));
    };
    while (!killed) {
      // These fail when the kill comes in between, and the run then does not count as accepted.
      await Promise.allSettled([load.decideAll(), ...Array.from({ length: RUNS_PER_BATCH }, load.startRun)]);
      await sleep(60);
    }
    await killed;
    await reins.start();
  }

  const runs = await load.settle();
  console.log(`Seed ${SEED}: ${kills} kills, ${runs} runs, ${load.unknownOutcomes} unknown outcomes put to a person.`);
  return load;
}

test("3 kills under concurrent runs lose none, leave none stuck and double no change", () => killUnderLoad(3));

test("50 kills do the same, and some of them interrupt a change", { tags: "slow" }, async () => {
  expect((await killUnderLoad(50)).unknownOutcomes).toBeGreaterThan(0);
});
