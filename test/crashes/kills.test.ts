import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { ownServer } from "./own-server";

const KILLS = 50;
const RUNS_PER_LIFE = 6;
const SEED = Number(process.env.SEED ?? 1);
const PLAN = ["look", "pay", "tag", "refund"];

/** The reply follows from the history alone, so a repeated request gets the same one. */
function nextMove({ json: { messages } }) {
  const order = messages[1].content.match(/order-\d+/)[0];
  const tool = PLAN[messages.filter(({ role }) => role === "assistant").length];
  return tool ? call(tool, { order }) : answer(`${order} is done.`);
}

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
  const counting = (respond) => async (request) => {
    onRequest();
    await sleep(3);
    return respond(request);
  };
  const { name, backend } = await reins.scenario({
    script: counting(nextMove),
    backend: counting(() => ({ ok: true })),
    tools: {
      look: {},
      pay: { method: "POST", confirm: false },
      tag: { method: "PUT", confirm: false, effect: "repeatable" },
      refund: { method: "POST" },
    },
  });
  const spec = { role: "", model: name, tags: { any: [name] } };
  await reins.api("PUT", "/agents/by-command", spec);

  const received = (tool, order) =>
    backend.requests.filter(({ url, body }) => url === `/${tool}` && body.includes(`"${order}"`));
  const list = async (status) => (await reins.api("GET", `/runs?status=${status}&limit=200`)).items;
  const accepted = new Map();
  let orders = 0;
  let unknownOutcomes = 0;

  async function startRun() {
    const order = `order-${++orders}`;
    accepted.set((await reins.run(orders % 2 ? name : "by-command", order, { wait: false })).id, order);
  }

  /** Acts as a careful person would: looks in the back end before sending anything again. */
  async function decideAll() {
    for (const run of await Promise.all((await list("waiting")).map(reins.read))) {
      const [{ reason, command } = {}] = run.pending;
      if (!reason) continue;
      const happened = reason === "outcome-unknown" && received(command.name, command.body.order).length > 0;
      await reins.decide(run, happened ? "deny" : "approve", { wait: false });
      if (reason === "outcome-unknown") unknownOutcomes++;
    }
  }

  for (const [requests, delayMs] of lives) {
    let left = requests;
    let killed = null;
    onRequest = () => {
      if (--left === 0) killed = sleep(delayMs).then(() => reins.stop("SIGKILL"));
    };
    while (!killed) {
      // These fail when the kill comes in between, and the run then does not count as accepted.
      await Promise.allSettled([decideAll(), ...Array.from({ length: RUNS_PER_LIFE }, startRun)]);
      await sleep(60);
    }
    await killed;
    await reins.start();
  }

  const unfinished = async () => {
    await decideAll();
    return (await allRuns()).filter(({ status }) => status !== "succeeded");
  };
  async function allRuns(cursor = "") {
    const { items, next } = await reins.api("GET", `/runs?limit=200${cursor}`);
    return next ? [...items, ...(await allRuns(`&cursor=${next}`))] : items;
  }
  await expect.poll(unfinished, { timeout: 120_000, interval: 200 }).toEqual([]);

  const runs = await allRuns();
  expect(runs.map(({ id }) => id)).toEqual(expect.arrayContaining([...accepted.keys()]));
  for (const { id, input: order } of runs) {
    const run = await reins.read({ id });
    expect(run.output).toBe(`${order} is done.`);
    expect(run.steps.flatMap(({ calls }) => calls.map(({ command }) => command.name))).toEqual(PLAN);
    expect(resultsOf(run)).not.toContain(undefined);
    expect([received("pay", order).length, received("refund", order).length]).toEqual([1, 1]);
    expect(new Set(received("tag", order).map(({ headers }) => headers["idempotency-key"])).size).toBe(1);
  }
  // Otherwise the kills missed what this test is about.
  expect(unknownOutcomes).toBeGreaterThan(0);
  console.log(
    `Seed ${SEED}: ${KILLS} kills, ${runs.length} runs, ${unknownOutcomes} unknown outcomes put to a person.`,
  );
});
