import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startReins } from "./reins";
import { createScenario } from "./scenario";

/** One server for a file's tests, and a way to set up scenarios on it that end with their test. */
export function sharedServer(options = {}) {
  const reins = {};
  beforeAll(async () => void Object.assign(reins, await startReins(options)));
  afterAll(() => reins.stop());
  async function scenario(setUp) {
    const created = await createScenario(reins, setUp);
    onTestFinished(created.stop);
    return created;
  }
  return { reins, scenario };
}
