import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Access } from "../auth/access";
import { ApiKeys } from "../auth/api-keys";
import { Evaluator } from "../evals/evaluator";
import { Runner } from "../runner/runner";
import { Samples } from "../samples/samples";
import { Catalog } from "../store/catalog";
import { filesIn, keyIn, lockDataFolder } from "../store/data-folder";
import { openDatabase } from "../store/database";
import { Journal } from "../store/journal";
import { Snapshots } from "../store/snapshots";
import { checkKey, Vault } from "../store/vault";
import { startTelemetry } from "../telemetry/telemetry";
import { takeStdioServersFrom } from "../tools/mcp/stdio-servers";
import { startChores } from "./chores";
import { listen } from "./listen";
import { createRoutes } from "./routes";
import type { Settings } from "./settings";

/** Web app, API and runner in one process. */
export async function startServer(settings: Settings) {
  const { dataFolder, openAiKey } = settings;
  const files = filesIn(dataFolder);
  const lock = lockDataFolder(dataFolder);
  const vault = new Vault(settings.secret ?? keyIn(dataFolder));
  const db = await openDatabase(files.database);
  await checkKey(db, vault);
  const stores = {
    db,
    vault,
    catalog: await Catalog.load(db, vault),
    snapshots: new Snapshots(db),
    journal: new Journal(db),
  };
  takeStdioServersFrom(settings.mcpConfig);
  const keys = await ApiKeys.load(db, vault, settings.adminKey);
  const telemetry = await startTelemetry(stores);
  const runner = new Runner(stores);
  const evaluator = new Evaluator(stores, runner);

  // The rest needs to know the port. Requests that come in the meantime wait.
  const server = createServer({ keepAliveTimeout: 65_000 });
  const address = await listen(server, settings);
  const ready = (async () => {
    const samples = await Samples.open(stores, address.localUrl);
    await runner.recover();
    startChores({ ...stores, runner, publicUrl: address.publicUrl });
    return createRoutes(
      {
        ...stores,
        runner,
        evaluator,
        samples,
        openAiKey,
        access: new Access(keys, db, vault, address.publicUrl, settings.proxies),
      },
      telemetry,
    );
  })();
  server.on("request", async (request, response) => (await ready)(request, response));
  writeFileSync(files.address, JSON.stringify(address));
  await ready;

  async function stop(): Promise<void> {
    // The server stays open while runs drain, since the samples are served by it.
    await Promise.all([evaluator.stopAll(), runner.drain()]);
    await telemetry.stop();
    await nextTurn();
    server.close().closeAllConnections();
    await db.$disconnect();
    rmSync(files.address, { force: true });
    lock.release();
  }
  return { url: address.publicUrl, vault, stop };
}
