import { expect, test } from "vitest";
import { createGate } from "../support/gate";
import { never } from "../support/loopback";
import { ownServer } from "../support/own-server";
import { answer } from "../support/scripted-model";

const inputOf = ({ json }) => json.messages.at(-1).content.split("\n")[0];

async function startTests(reins, agent, inputs, options) {
  for (const input of inputs) await reins.api("PUT", `/agents/${agent}/tests/${input}`, { input });
  const { id } = await reins.api("POST", `/agents/${agent}/evaluations`, { kind: "tests", ...options });
  return { id, read: () => reins.api("GET", `/evaluations/${id}`) };
}

test.each(["SIGKILL", "SIGTERM"])("an evaluation continues after %s, and repeats no finished run", async (signal) => {
  const reins = await ownServer({ env: { REINS_LIMITS: "drainMs=1" } });
  const restarted = createGate();
  const { name, model } = await reins.scenario({
    script: (request) => (inputOf(request) === "c" ? restarted.opened : answer("Done.")),
  });
  const { id, read } = await startTests(reins, name, ["a", "b", "c", "d"], { concurrency: 1 });
  await expect.poll(() => model.requests).toHaveLength(3);

  await reins.restart(signal);
  restarted.open(answer("Done."));

  await expect.poll(async () => (await read()).status).toBe("finished");
  const { outcomes } = await read();
  expect(outcomes).toMatchObject([0, 1, 2, 3].map((index) => ({ case: index, problems: [] })));
  expect(model.requests.map(inputOf).join("")).toBe("abccd");
  const runs = (await reins.api("GET", "/runs?kind=test")).items.map((run) => run.id);
  expect(runs.sort()).toEqual(outcomes.map(({ run }) => run));
  expect((await reins.api("GET", `/agents/${name}/evaluations?kind=tests`)).items).toMatchObject([{ id, passed: 4 }]);
});

test("Stop after a crash, and deleting the agent, cancel the runs that an evaluation had started", async () => {
  const reins = await ownServer();
  const { name, model } = await reins.scenario({ script: never });
  const statuses = async () => (await reins.api("GET", "/runs?kind=test")).items.map(({ status }) => status);
  const { id } = await startTests(reins, name, ["a"], { repeats: 5, concurrency: 2 });
  await expect.poll(() => model.requests).toHaveLength(2);
  await reins.restart("SIGKILL");
  expect(await reins.api("POST", `/evaluations/${id}/cancel`, {})).toMatchObject({ status: "stopped", outcomes: [] });
  expect(await statuses()).toEqual(["cancelled", "cancelled"]);

  await startTests(reins, name, [], { repeats: 5, concurrency: 1 });
  await expect.poll(statuses).toContain("running");
  await reins.api("DELETE", `/agents/${name}`);
  await expect.poll(statuses).toEqual(["cancelled", "cancelled", "cancelled"]);
});

test("a person's run starts before the queued runs of an evaluation", async () => {
  const reins = await ownServer({ env: { REINS_CONCURRENCY: "1" } });
  const first = createGate();
  const { name, model, run } = await reins.scenario({
    script: (request) => (inputOf(request) === "a" ? first.opened : answer("Done.")),
  });
  const { read } = await startTests(reins, name, ["a", "b", "c"], {});
  await expect.poll(async () => (await reins.api("GET", "/runs?kind=test")).items).toHaveLength(3);
  await run("person", { wait: false });
  first.open(answer("Done."));
  await expect.poll(async () => (await read()).status).toBe("finished");
  expect(model.requests.map(inputOf)).toEqual(["a", "person", "b", "c"]);
});
