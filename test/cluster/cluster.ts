import { createDatabase } from "../support/postgres";
import { startReins } from "../support/reins";

/** Processes that share a new database. Its servers run nothing themselves, so that every run crosses processes. */
export async function createCluster(postgres = undefined) {
  const database = await createDatabase(postgres);
  const started = [];
  async function start(command, env) {
    const reins = await startReins({ command, env: { ...database.env, ...env } });
    started.push(reins);
    return reins;
  }
  return {
    database,
    server: (env = {}) => start("serve", { REINS_CONCURRENCY: "0", ...env }),
    worker: (env = {}) => start("worker", env),
    async stop() {
      await Promise.all(started.map((reins) => reins.stop("SIGKILL")));
      await database.drop();
    },
  };
}
