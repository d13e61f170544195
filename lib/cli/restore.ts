import { invalid } from "../core/refusal";
import { readSettings } from "../server/settings";
import { needWorkspace, openPostgres } from "../store/postgres/open";
import { cancelUnfinished, restoreBackup } from "../store/restore";

export async function restore(file: string): Promise<void> {
  const settings = readSettings();
  process.umask(0o077);
  const { cancelledRuns, formerData } = await restoreBackup(file, settings);
  console.log(`Restored ${file} into ${settings.databaseUrl ? "PostgreSQL" : settings.dataFolder}`);
  if (cancelledRuns > 0)
    console.log(`Runs that were unfinished in the backup, and are now cancelled: ${cancelledRuns}`);
  if (formerData) console.log(`The data that was there is kept in ${formerData}`);
}

export async function cancelRuns(): Promise<void> {
  const { databaseUrl } = readSettings();
  if (!databaseUrl) throw invalid("Set REINS_DATABASE_URL. On SQLite, `reins restore` does this by itself.");
  const db = await openPostgres(databaseUrl, { accept: needWorkspace });
  console.log(`Runs that were unfinished, and are now cancelled: ${await cancelUnfinished(db)}`);
  await db.$disconnect();
}
