import { readSettings } from "../server/settings";
import { restoreBackup } from "../store/restore";

export async function restore(file: string): Promise<void> {
  const { dataFolder, secret } = readSettings();
  process.umask(0o077);
  const { cancelledRuns, formerData } = await restoreBackup(file, dataFolder, secret);
  console.log(`Restored ${file} into ${dataFolder}`);
  if (cancelledRuns > 0)
    console.log(`Runs that were unfinished in the backup, and are now cancelled: ${cancelledRuns}`);
  if (formerData) console.log(`The data that was there is kept in ${formerData}`);
}
