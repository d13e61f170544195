import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { startOrderLoad } from "../crashes/orders";
import { createGate } from "../support/gate";
import { query } from "../support/postgres";
import { createScenario, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { createCluster } from "./cluster";
import { POSTGRES_BIN, startPostgres } from "./own-postgres";

const scenariosOn = (server) => async (setUp) => {
  const created = await createScenario(server, setUp);
  onTestFinished(created.stop);
  return created;
};

test("a worker that thaws after its runs were taken sends nothing more, and hands in the result that it holds", async () => {
  const cluster = await createCluster();
  onTestFinished(cluster.stop);
  const [server, frozen] = await Promise.all([cluster.server(), cluster.worker()]);
  const scenario = scenariosOn(server);
  const read = ({ id }) => server.api("GET", `/runs/${id}`);
  const [reply, payment] = [createGate(), createGate()];
  const change = { method: "POST", confirm: false };
  const thinking = await scenario({
    tools: { pay: change },
    script: [() => reply.opened, call("pay"), answer("Paid.")],
  });
  const paying = await scenario({
    tools: { wire: change },
    script: [call("wire"), answer("Wired.")],
    backend: () => payment.opened,
  });
  const runs = [await thinking.run("Go.", { wait: false }), await paying.run("Go.", { wait: false })];
  await expect.poll(() => [thinking.model.requests.length, paying.backend.requests.length]).toEqual([1, 1]);

  frozen.child.kill("SIGSTOP");
  await cluster.worker();
  await expect
    .poll(() => Promise.all(runs.map(read)))
    .toMatchObject([{ output: "Paid." }, { pending: [{ reason: "outcome-unknown" }] }]);
  const finished = await read(runs[0]);
  reply.open(call("pay"));
  payment.open({ wired: true });
  frozen.child.kill("SIGCONT");

  await expect.poll(() => read(runs[1])).toMatchObject({ output: "Wired." });
  await frozen.stop();
  expect(resultsOf(await read(runs[1]))).toEqual([{ isError: false, content: '{"wired":true}' }]);
  expect(await read(runs[0])).toEqual(finished);
  expect([thinking.backend.requests.length, paying.backend.requests.length]).toEqual([1, 1]);
});

test("a worker that is told to stop as it picks up a job leaves the run to another", async () => {
  const cluster = await createCluster();
  onTestFinished(cluster.stop);
  const [server, worker] = await Promise.all([cluster.server(), cluster.worker()]);
  const stage = await scenariosOn(server)({ script: [answer("Too late.")] });
  worker.child.kill("SIGSTOP");
  const { id } = await stage.run("Go.", { wait: false });

  // This holds the worker between taking the job and opening the run, where it looks for edits.
  const blocker = new pg.Client(cluster.database.url);
  await blocker.connect();
  await blocker.query('BEGIN; LOCK TABLE "Setting"');
  worker.child.kill("SIGCONT");
  const job = () => query(cluster.database.url, `SELECT state FROM bullmq.job WHERE id = 'run-${id}'`);
  await expect.poll(job).toEqual([{ state: "active" }]);
  const stopped = worker.stop();
  // Once the worker has answered a request, it has also handled the signal.
  await fetch(`${worker.url}/api/health`);
  await blocker.end();
  await stopped;
  expect(stage.model.requests).toEqual([]);
});

test.runIf(POSTGRES_BIN)(
  "two servers and two workers under load lose no run and double no change through a kill, a freeze and a database crash",
  { timeout: 300_000 },
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const cluster = await createCluster(postgres.url);
    onTestFinished(cluster.stop);
    const [a, b, first, second] = await Promise.all([
      cluster.server(),
      cluster.server(),
      cluster.worker(),
      cluster.worker(),
    ]);
    let requests = 0;
    const load = await startOrderLoad(
      scenariosOn(a),
      () => (requests++ % 2 ? a : b),
      () => sleep(100),
    );

    let loading = true;
    const sending = (async () => {
      while (loading) {
        // These fail while the database is away, and the run then does not count as accepted.
        await Promise.allSettled([load.decideAll(["confirm"]), load.startRun(), load.startRun()]);
        await sleep(200);
      }
    })();
    onTestFinished(() => {
      loading = false;
    });

    const sql = (statement) => query(cluster.database.url, statement);
    const running = `SELECT id, (SELECT max(seq) FROM "EventBatch" WHERE "runId" = id) AS seq FROM "Run" WHERE status = 'running'`;
    /** Disturbs the load, and returns the seconds until every run that was then under way has gone on. */
    async function disturb(disturbance) {
      await expect.poll(async () => (await sql(running)).length).toBeGreaterThan(5);
      const began = performance.now();
      await disturbance();
      const places = new Set((await sql(running)).map(({ id, seq }) => `${id} ${seq}`));
      const stalled = async () => (await sql(running)).filter(({ id, seq }) => places.has(`${id} ${seq}`));
      await expect.poll(stalled, { timeout: 60_000, interval: 100 }).toEqual([]);
      return ((performance.now() - began) / 1000).toFixed(1);
    }

    const afterKill = await disturb(() => first.stop("SIGKILL"));
    await cluster.worker();
    const afterFreeze = await disturb(() => second.child.kill("SIGSTOP"));
    second.child.kill("SIGCONT");
    const [cookie] = (await fetch(a.cli("link"), { redirect: "manual" })).headers.getSetCookie()[0].split(";");
    const reply = createGate();
    const slow = await scenariosOn(a)({ script: () => reply.opened });
    const awaited = slow.run();
    await expect.poll(() => slow.model.requests).toHaveLength(1);
    const afterCrash = await disturb(async () => {
      await postgres.crash();
      reply.open(answer("Still here."));
      const page = await fetch(`${a.url}/runs`, { headers: { cookie } });
      expect([page.status, await page.text()]).toEqual([503, expect.stringContaining("<h1>Reins cannot reach")]);
      await postgres.start();
    });
    const { id, output } = await awaited;
    expect(output).toBe("Still here.");
    await b.api("DELETE", `/runs/${id}`);
    loading = false;
    await sending;

    const runs = await load.settle();
    expect([a, b, second].map(({ child }) => child.exitCode)).toEqual([null, null, null]);
    const gaps = `SELECT "runId" FROM "EventBatch" GROUP BY 1 HAVING sum(json_array_length(events::json)) <> max(seq + json_array_length(events::json))`;
    expect(await sql(gaps)).toEqual([]);
    console.log(
      `${runs} runs, ${load.unknownOutcomes} unknown outcomes. Seconds until all went on: ${afterKill} after the kill, ${afterFreeze} after the freeze, ${afterCrash} after the crash.`,
    );
  },
);

test("an evaluation queues behind a person's run, and another process finishes it when its server dies", async () => {
  const cluster = await createCluster();
  onTestFinished(cluster.stop);
  const [dying, server] = await Promise.all([cluster.server(), cluster.server()]);
  const { name, model, run } = await scenariosOn(server)({ script: () => answer("Done.") });
  await server.api("PUT", `/agents/${name}/tests/greets`, { input: "Test." });
  const { id } = await dying.api("POST", `/agents/${name}/evaluations`, { kind: "tests", repeats: 5, concurrency: 3 });
  await expect.poll(async () => (await server.api("GET", "/runs?kind=test")).items).toHaveLength(3);
  await run("Person.", { wait: false });
  await dying.stop("SIGKILL");
  await cluster.worker({ REINS_CONCURRENCY: "1" });

  await expect.poll(() => server.api("GET", `/evaluations/${id}`)).toMatchObject({ status: "finished" });
  const inputs = model.requests.map(({ json }) => json.messages.at(-1).content.split("\n")[0]);
  expect(inputs).toEqual(["Person.", ...Array(5).fill("Test.")]);
});
