import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startLoopback } from "./loopback";
import { scratchFolder } from "./reins";

export const GITEA = process.env.REINS_TEST_GITEA;

export const GITEA_USER = { name: "gina", email: "gina@example.com", password: "a long password 1!" };

const configuration = (url) => `
[server]
ROOT_URL = ${url}/
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${new URL(url).port}
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`;

const idOfNobody = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));

/** A real Gitea with one user, as whom `api` calls it. */
export async function startGitea() {
  const { url, stop: freePort } = await startLoopback(() => ({}));
  freePort();
  const folder = scratchFolder();
  const file = join(folder, "app.ini");
  writeFileSync(file, configuration(url));
  // Gitea does not run as root.
  const user = process.getuid() === 0 ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : {};
  if (user.uid) for (const path of [folder, file]) chownSync(path, user.uid, user.gid);
  const env = { PATH: `${dirname(GITEA)}:${process.env.PATH}`, HOME: folder, GITEA_WORK_DIR: folder };
  const options = { ...user, env, cwd: folder };

  const { name, email, password } = GITEA_USER;
  const account = ["--username", name, "--email", email, "--password", password, "--admin"];
  for (const command of [["migrate"], ["admin", "user", "create", ...account]])
    execFileSync(GITEA, [...command, "--config", file], options);

  const child = spawn(GITEA, ["web", "--config", file], options);
  const exited = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));

  return {
    url,
    async isReady() {
      if (child.exitCode !== null) throw new Error(output);
      return (await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok;
    },
    async api(method, path, body = undefined) {
      const headers = { authorization: `Basic ${btoa(`${name}:${password}`)}`, "content-type": "application/json" };
      const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
      return response.status === 204 ? undefined : response.json();
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
