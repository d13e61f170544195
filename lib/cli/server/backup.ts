import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ReinsError } from "../../core/errors";
import { readSettings } from "../../server/settings";
import { existingDatabaseIn, secretOf } from "../../store/data-folder";
import { backupName, writeBackup } from "../../store/maintenance/backup";
import { writePostgresBackup } from "../../store/postgres/backup";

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
