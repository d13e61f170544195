// node scripts/pin-release.js BUILT_RELEASE/dist/reins.js FOLDER
// Runs a release to write a workspace on each database. test/released checks that later versions can open them.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync } from "node:zlib";
import Sqlite from "libsql";
import { runnerImport } from "vite";

const [bin, folder] = process.argv.slice(2).map((path) => resolve(path));
const load = async (path) => (await runnerImport(join(import.meta.dirname, "../test", path))).module;
const { scratchFolder, startReins } = await load("support/reins.ts");
const { createDatabase, SECRET } = await load("support/postgres.ts");
const { writeWorkspace } = await load("released/write-workspace.ts");

const keep = (name, content) => writeFileSync(join(folder, `${name}.br`), brotliCompressSync(content));

async function write(name, env) {
  const reins = await startReins({ bin, env, dataFolder: scratchFolder() });
  try {
    keep(`${name}.json`, JSON.stringify(await writeWorkspace(reins)));
    if (name === "sqlite") reins.cli("backup", join(folder, "backup.tar.gz"));
  } finally {
    await reins.stop();
  }
  return reins.folder;
}

mkdirSync(folder, { recursive: true });
const data = await write("sqlite", { REINS_SECRET: SECRET });
const file = join(data, "reins.db");
new Sqlite(file).exec("PRAGMA wal_checkpoint(TRUNCATE)");
keep("sqlite.db", readFileSync(file));
rmSync(data, { recursive: true });

const database = await createDatabase();
rmSync(await write("postgresql", database.env), { recursive: true });
const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", database.url], { encoding: "utf8", maxBuffer: 1e8 });
// Lines that begin with a backslash are commands for psql.
keep("postgresql.sql", dump.replace(/^\\(un)?restrict .*$/gm, ""));
await database.drop();
