import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, inject, onTestFinished } from "vitest";
import { createDatabase, query } from "./postgres";
import { startReins } from "./reins";
import { createScenario } from "./scenario";

/** One server for a file's tests, on the project's database, and a way to set up scenarios that end with their test. */
export function sharedServer(options = {}) {
  const reins = {};
  let database = null;
  beforeAll(async () => {
    if (inject("database") === "postgresql") database = await createDatabase();
    Object.assign(reins, await startReins({ ...options, env: { ...database?.env, ...options.env } }));
  });
  afterAll(async () => {
    await reins.stop("SIGKILL");
    await database?.drop();
  });
  async function scenario(setUp) {
    const created = await createScenario(reins, setUp);
    onTestFinished(created.stop);
    return created;
  }
  /** All that is stored, as text. */
  async function stored() {
    if (database) return (await query(database.url, "SELECT schema_to_xml('public', true, false, '') AS all"))[0].all;
    return readdirSync(reins.folder)
      .map((file) => readFileSync(join(reins.folder, file), "latin1"))
      .join();
  }
  return { reins, scenario, stored };
}
