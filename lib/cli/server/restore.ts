import { invalid } from "../../core/errors";
import { readSettings } from "../../server/settings";
import { cancelUnfinished, endSessions, restoreBackup, whoHasAccess } from "../../store/maintenance/restore";
import { needWorkspace, openPostgres } from "../../store/postgres/open";

function tellOfAccess(toReview: string[]): void {
  console.log("Everyone is signed out, and open invitations and reset links have ended.");
  if (toReview.length === 0) return;
  console.log("These have access, as they had in the backup. Remove any that lost it since:");
  for (const holder of toReview) console.log(`  ${holder}`);
}

export async function restore(file: string): Promise<void> {
  const settings = readSettings();
  process.umask(0o077);
  const { cancelledRuns, formerData, toReview } = await restoreBackup(file, settings);
  console.log(`Restored ${file} into ${settings.databaseUrl ? "PostgreSQL" : settings.dataFolder}`);
  if (cancelledRuns > 0)
    console.log(`Runs that were unfinished in the backup, and are now cancelled: ${cancelledRuns}`);
  if (formerData) console.log(`The data that was there is kept in ${formerData}`);
  tellOfAccess(toReview);
}

export async function cancelRuns(): Promise<void> {
  const { databaseUrl } = readSettings();
  if (!databaseUrl) throw invalid("Set REINS_DATABASE_URL. On SQLite, `reins restore` does this by itself.");
  const db = await openPostgres(databaseUrl, { accept: needWorkspace });
  console.log(`Runs that were unfinished, and are now cancelled: ${await cancelUnfinished(db)}`);
  await endSessions(db);
  tellOfAccess(await whoHasAccess(db));
  await db.$disconnect();
}
