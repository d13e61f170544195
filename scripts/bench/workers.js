import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startReins } from "../../test/support/reins.ts";
import { msOf, times } from "./harness.js";

const CONCURRENCY = 50;
const CALLS = 5;
const MODEL_MS = 500;
const RUNS_PER_CLIENT = 4;

const TOTALS = `SELECT
  pg_current_wal_lsn() - '0/0' AS wal,
  (SELECT count(*) FROM "EventBatch") AS batches,
  (SELECT count(DISTINCT xmin::text) FROM "EventBatch") AS commits,
  (SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables) AS rows,
  (SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = 'public') AS bytes`;

/** Linux counts a process's time in hundredths of a second. */
function cpuMsOf({ child }) {
  const fields = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ");
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

/**
 * Workers with a fixed concurrency, behind one server that executes no runs. There are twice as many clients as slots.
 */
export const workers = {
  only: "postgresql",
  env: { REINS_CONCURRENCY: "0" },
  sizes: [1, 2, 4],
  unit: `× ${CONCURRENCY}`,
  async measure({ reins, database, check, ask, sql, note }, count) {
    const env = { ...database.env, REINS_CONCURRENCY: String(CONCURRENCY) };
    const started = await Promise.all(times(count, () => startReins({ command: "worker", env })));
    const places = count * CONCURRENCY;
    const client = async (runs, waitMs) => {
      for (let i = 0; i < runs; i++) await check(ask("command"), CALLS, waitMs);
    };
    async function totals() {
      // Each connection reports its statistics only now and then.
      await sleep(11_000);
      const cpu = { server: cpuMsOf(reins), workers: started.map(cpuMsOf).reduce((a, b) => a + b) };
      return { ...(await sql(TOTALS))[0], ...cpu };
    }
    try {
      await Promise.all(times(places, () => client(2, 0)));
      const before = await totals();
      const ms = await msOf(() => Promise.all(times(2 * places, () => client(RUNS_PER_CLIENT, MODEL_MS))));
      const after = await totals();
      const runs = 2 * places * RUNS_PER_CLIENT;
      const perRun = (figure) => (after[figure] - before[figure]) / runs;
      note("Runs/s", (runs * 1000) / ms);
      note("The most that the model allows, runs/s", (places * 1000) / ((CALLS + 1) * MODEL_MS));
      note("Per run: rows of events", perRun("batches"));
      note("Per run: commits of events", perRun("commits"));
      note("Per run: row writes, the queue's included", perRun("rows"));
      note("Per run: write-ahead log, KB", perRun("wal") / 1000);
      note("Per run: stored, KB", perRun("bytes") / 1000);
      note("Per run: the workers' CPU, ms", perRun("workers"));
      note("Per run: the server's CPU, ms", perRun("server"));
    } finally {
      await Promise.all(started.map((worker) => worker.stop("SIGKILL")));
    }
  },
};
