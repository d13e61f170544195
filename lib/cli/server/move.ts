import { invalid } from "../../core/errors";
import { readSettings } from "../../server/settings";
import { filesIn } from "../../store/data-folder";
import { moveToPostgres } from "../../store/maintenance/move";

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
