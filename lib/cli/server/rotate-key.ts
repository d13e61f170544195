import { readSettings } from "../../server/settings";
import { filesIn } from "../../store/data-folder";
import { rotateKey as rotate } from "../../store/maintenance/rotate-key";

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
