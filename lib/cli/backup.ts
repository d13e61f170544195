import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../core/refusal";
import { readSettings } from "../server/settings";
import { backupName, writeBackup } from "../store/backup";
import { filesIn, keyIn } from "../store/data-folder";

export async function backup(file: string | undefined, { key }: { key: boolean }): Promise<void> {
  const { dataFolder, secret } = readSettings();
  const { database } = filesIn(dataFolder);
  const archive = resolve(file ?? `${backupName("reins-backup")}.tar.gz`);
  if (!existsSync(database))
    throw new Refusal("not_found", `There is no data in ${dataFolder}. Set REINS_DATA as the server has it.`);
  if (existsSync(archive)) throw new Refusal("conflict", `${archive} exists already. Name a new file.`);
  await writeBackup(database, archive, key ? (secret ?? keyIn(dataFolder)) : undefined);
  console.log(`Wrote ${archive}`);
  console.log(
    key
      ? "It holds the encryption key, so guard it like the secrets that it opens."
      : "It does not hold the encryption key, without which it cannot be restored.",
  );
}
