import { execFile, execFileSync } from "node:child_process";
import { chownSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startLoopback } from "../support/loopback";
import { scratchFolder } from "../support/reins";

export const POSTGRES_BIN = process.env.REINS_TEST_POSTGRES_BIN;

const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));

/** A PostgreSQL server that can be stopped without harm to other tests. */
export async function startPostgres() {
  const folder = scratchFolder();
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) =>
    promisify(execFile)(join(POSTGRES_BIN, program), ["-D", "data", ...args], { cwd: folder, ...user });

  const placeholder = await startLoopback(() => {});
  const { port } = new URL(placeholder.url);
  await run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync");
  placeholder.stop();
  const start = () => run("pg_ctl", "-w", "-l", "log", "-o", `-h 127.0.0.1 -p ${port} -k ${folder}`, "start");
  /** With no shutdown checkpoint, as in a power cut. */
  const crash = () => run("pg_ctl", "-w", "-m", "immediate", "stop");
  await start();
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    start,
    crash,
    remove: () => crash().finally(() => rmSync(folder, { recursive: true })),
  };
}
