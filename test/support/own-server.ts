import { rmSync } from "node:fs";
import { onTestFinished } from "vitest";
import { scratchFolder, startReins } from "./reins";
import { createScenario } from "./scenario";

export function temporaryFolder() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server for one test to stop and start. The returned object always uses the latest process. */
export async function ownServer({ dataFolder = temporaryFolder(), node = process.execPath, env = {} } = {}) {
  const reins = {
    start: async () => void Object.assign(reins, await startReins({ dataFolder, node, env })),
    async restart(signal) {
      await reins.stop(signal);
      await reins.start();
    },
    read: ({ id }) => reins.api("GET", `/runs/${id}`),
    statusOf: async (run) => (await reins.read(run)).status,
    async scenario(setUp) {
      const created = await createScenario(reins, setUp);
      onTestFinished(created.stop);
      return created;
    },
  };
  await reins.start();
  onTestFinished(() => reins.stop("SIGKILL"));
  return reins;
}
