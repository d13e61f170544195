import { createServer } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Access } from "../access/access";
import { ApiKeys } from "../access/api-keys";
import { moveStoredLogins } from "../building/catalog/secrets";
import { Samples } from "../building/samples/samples";
import { Jobs } from "../engine/jobs/jobs";
import { Driver } from "../engine/runner/driver";
import { Runner } from "../engine/runner/runner";
import { startTelemetry } from "../engine/telemetry/telemetry";
import { takeStdioServersFrom } from "../engine/tools/mcp/stdio-servers";
import { evaluationHandler } from "../quality/evaluations/evaluation-job";
import { markAsMoved, noteAddress } from "../store/data-folder";
import { inProject } from "../store/stores";
import { listen } from "./listen";
import { recurringTasks } from "./recurring-tasks";
import { createRoutes } from "./routes";
import type { Settings } from "./settings";
import { openStorage } from "./storage";

/** A server has the pages, the API and the runner. A worker has only the runner, and answers only health and metrics requests. */
export async function startServer(settings: Settings, kind: "server" | "worker") {
  const { stores, dispatcherFor, close } = await openStorage(settings);
  const { db, vault } = stores;
  await moveStoredLogins(inProject(stores).catalog);
  takeStdioServersFrom(settings.mcpConfig);
  const telemetry = await startTelemetry(stores);
  const driver = new Driver(stores, settings.concurrency);
  const dispatcher = dispatcherFor(driver);
  const runner = new Runner(stores, driver, dispatcher);
  const jobs = new Jobs({ ...stores, runner }, { evaluation: evaluationHandler(stores) });

  // The remaining setup needs the port. Requests that arrive before it is done wait.
  const server = createServer({ keepAliveTimeout: 65_000 });
  const address = await listen(server, settings);
  const forgetAddress = kind === "server" ? noteAddress(settings.dataFolder, address) : undefined;
  if (kind === "server" && db.shared) markAsMoved(settings.dataFolder);
  const ready = (async () => {
    const samples = await Samples.open(inProject(stores), address.localUrl);
    const publicUrl = kind === "server" ? address.publicUrl : settings.publicUrl;
    await dispatcher.start(await recurringTasks({ ...stores, runner }, jobs, publicUrl));
    const keys = new ApiKeys(db, vault, settings.adminKey);
    const access = new Access(keys, stores, address.publicUrl, settings.proxies);
    return createRoutes({ ...stores, runner, jobs, samples, access, openAiKey: settings.openAiKey }, telemetry, kind);
  })();
  server.on("request", async (request, response) => (await ready)(request, response));
  await ready;

  async function stop(): Promise<void> {
    // The server stays open while runs drain, because it also serves the sample API and the demo model.
    await Promise.all([jobs.close(), dispatcher.stop()]);
    await telemetry.stop();
    await nextTurn();
    server.close().closeAllConnections();
    forgetAddress?.();
    await close();
  }
  return { address, vault, stop };
}
