import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { invalid, ReinsError } from "../../core/errors";
import { readSettings } from "../../server/settings";
import { existingDatabaseIn, filesIn, secretOf } from "../../store/data-folder";
import { backupName, writeBackup } from "../../store/maintenance/backup";
import { moveToPostgres } from "../../store/maintenance/move";
import { cancelUnfinished, endSessions, restoreBackup, whoHasAccess } from "../../store/maintenance/restore";
import { rotateKey as rotate } from "../../store/maintenance/rotate-key";
import { writePostgresBackup } from "../../store/postgres/backup";
import { needWorkspace, openPostgres } from "../../store/postgres/open";

export async function backup(file: string | undefined, { key }: { key: boolean }): Promise<void> {
  const settings = readSettings();
  const { dataFolder, databaseUrl } = settings;
  process.umask(0o077);
  const archive = resolve(file ?? `${backupName("reins-backup")}.tar.gz`);
  if (existsSync(archive)) throw new ReinsError("conflict", `${archive} exists already. Name a new file.`);
  const write = databaseUrl ? writePostgresBackup : writeBackup;
  await write(databaseUrl ?? existingDatabaseIn(dataFolder), archive, key ? secretOf(settings) : undefined);
  console.log(`Wrote ${archive}`);
  console.log(
    key
      ? "It holds the encryption key, so guard it like the secrets that it opens."
      : "It does not hold the encryption key, without which it cannot be restored.",
  );
}

function printAccess(toReview: string[]): void {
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
  printAccess(toReview);
}

export async function cancelRuns(): Promise<void> {
  const { databaseUrl } = readSettings();
  if (!databaseUrl) throw invalid("Set REINS_DATABASE_URL. On SQLite, `reins restore` does this by itself.");
  const db = await openPostgres(databaseUrl, { accept: needWorkspace });
  console.log(`Runs that were unfinished, and are now cancelled: ${await cancelUnfinished(db)}`);
  await endSessions(db);
  printAccess(await whoHasAccess(db));
  await db.$disconnect();
}

export async function move(): Promise<void> {
  const { dataFolder, databaseUrl, secret } = readSettings();
  if (!databaseUrl)
    throw invalid("Set REINS_DATABASE_URL to the empty PostgreSQL database that the data should move to.");
  process.umask(0o077);
  const { counts, formerData } = await moveToPostgres(dataFolder, databaseUrl, secret);
  console.log(`Moved to PostgreSQL. Definitions: ${counts.definition}, runs: ${counts.run}, people: ${counts.user}.`);
  console.log(`The SQLite data is kept in ${formerData}`);
  console.log("From now on, start Reins with this REINS_DATABASE_URL.");
  if (!secret)
    console.log(`Processes with another data folder need REINS_SECRET set to the key in ${filesIn(dataFolder).key}`);
}

export async function rotateKey(): Promise<void> {
  const settings = readSettings();
  process.umask(0o077);
  const formerKey = await rotate(settings, settings.newSecret);
  console.log("Every secret is now encrypted with the new key, and everyone is signed out.");
  if (formerKey) {
    console.log(`The new key is in ${filesIn(settings.dataFolder).key}`);
    if (settings.databaseUrl) console.log("Processes with another data folder need it as REINS_SECRET.");
    console.log(`The old one, which earlier backups need, is kept in ${formerKey}`);
  } else console.log("Set REINS_SECRET to it in every process. Keep the old one for as long as the earlier backups.");
}
