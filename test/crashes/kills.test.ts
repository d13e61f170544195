import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { orderDesk } from "./orders";
import { ownServer } from "./own-server";

const KILLS = 50;
const RUNS_PER_LIFE = 6;
const SEED = Number(process.env.SEED ?? 1);

test(`${KILLS} kills under concurrent runs lose none, leave none stuck and double no change`, {
  timeout: 600_000,
}, async () => {
  const reins = await ownServer();
  // Each life ends at a seeded request to the model or the back end, plus a seeded few milliseconds.
  const lives = fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 70 }), fc.nat(8))), {
    seed: SEED,
    numRuns: KILLS,
  });
  let onRequest = () => {};
  const desk = await orderDesk(
    reins.scenario,
    () => reins,
    () => {
      onRequest();
      return sleep(3);
    },
  );

  for (const [requests, delayMs] of lives) {
    let left = requests;
    let killed = null;
    onRequest = () => {
      if (--left === 0) killed = sleep(delayMs).then(() => reins.stop("SIGKILL"));
    };
    while (!killed) {
      // These fail when the kill comes in between, and the run then does not count as accepted.
      await Promise.allSettled([desk.decideAll(), ...Array.from({ length: RUNS_PER_LIFE }, desk.startRun)]);
      await sleep(60);
    }
    await killed;
    await reins.start();
  }

  const runs = await desk.settle();
  // Otherwise the kills missed what this test is about.
  expect(desk.unknownOutcomes).toBeGreaterThan(0);
  console.log(`Seed ${SEED}: ${KILLS} kills, ${runs} runs, ${desk.unknownOutcomes} unknown outcomes put to a person.`);
});
