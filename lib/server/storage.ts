import { existsSync } from "node:fs";
import { invalid, ReinsError } from "../core/errors";
import { InProcess } from "../engine/dispatch/in-process";
import type { Dispatcher } from "../engine/runner/dispatcher";
import type { Driver } from "../engine/runner/driver";
import { filesIn, lockDataFolder, refuseIfMoved, secretOf } from "../store/data-folder";
import type { Database } from "../store/database";
import { Definitions } from "../store/definitions/definitions";
import type { Found } from "../store/postgres/migrate";
import { Journal } from "../store/runs/journal";
import { Snapshots } from "../store/runs/snapshots";
import type { GlobalStores } from "../store/stores";
import { Vault } from "../store/vault";
import type { Settings } from "./settings";

type Storage = { stores: GlobalStores; dispatcherFor(driver: Driver): Dispatcher; close(): Promise<void> };

async function storesOn(db: Database, vault: Vault): Promise<GlobalStores> {
  return {
    db,
    vault,
    definitions: await Definitions.load(db, vault),
    snapshots: new Snapshots(db),
    journal: new Journal(db),
  };
}

async function onSqlite(settings: Settings): Promise<Storage> {
  const { dataFolder, concurrency } = settings;
  refuseIfMoved(dataFolder);
  if (concurrency === 0) throw invalid("With REINS_CONCURRENCY=0 nothing would run. Only PostgreSQL allows workers.");
  const lock = lockDataFolder(dataFolder);
  const vault = new Vault(secretOf(settings));
  const { openSqlite } = await import("../store/sqlite/open");
  const stores = await storesOn(await openSqlite(filesIn(dataFolder).database), vault);
  return {
    stores,
    dispatcherFor: (driver) => new InProcess(stores, driver),
    close: () => stores.db.$disconnect().then(lock.release),
  };
}

/** Starting now would create an empty workspace in the database that the SQLite data should move to. */
function refuseIfUnmoved({ dataFolder }: Settings, { hasWorkspace }: Found): void {
  if (!hasWorkspace && existsSync(filesIn(dataFolder).database))
    throw new ReinsError(
      "conflict",
      `The PostgreSQL database is empty, and ${dataFolder} holds SQLite data. Run \`reins move\` first, or set REINS_DATA to another folder to begin anew.`,
    );
}

async function onPostgres(settings: Settings, url: string): Promise<Storage> {
  const vault = new Vault(secretOf(settings));
  const [{ openPostgres }, { joinPeers }, { openBullMq }, { Queued }] = await Promise.all([
    import("../store/postgres/open"),
    import("../store/postgres/peers"),
    import("../engine/dispatch/bullmq"),
    import("../engine/dispatch/queued"),
  ]);
  const stores = await storesOn(
    await openPostgres(url, { accept: (found) => refuseIfUnmoved(settings, found) }),
    vault,
  );
  const closed = new AbortController();
  const [bullMq] = await Promise.all([openBullMq(url), joinPeers(url, stores, closed.signal)]);
  return {
    stores,
    dispatcherFor: (driver) => new Queued(stores, driver, bullMq, settings.concurrency),
    close: () => stores.db.$disconnect().finally(() => closed.abort()),
  };
}

/** Opens and migrates the database in the settings. The other database's driver is not loaded. */
export const openStorage = (settings: Settings): Promise<Storage> =>
  settings.databaseUrl ? onPostgres(settings, settings.databaseUrl) : onSqlite(settings);
