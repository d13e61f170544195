import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const { REINS_TEST_INSTALLED: installed, REINS_TEST_QUICK_START: quickStart } = process.env;

export const BIN = installed
  ? join(installed, "node_modules/.bin/reins")
  : fileURLToPath(new URL("../../dist/reins.js", import.meta.url));

/**
 * Node's arguments for running `reins`. V8 spends half of a short-lived process's CPU time on optimizing Prisma's
 * WebAssembly, so tests turn that off. Benchmarks and the test of the installed package run Node as users do.
 */
export const nodeArgs = (args, bin = BIN) => [...(quickStart ? ["--liftoff-only"] : []), bin, ...args];

export const ADMIN_KEY = "admin-key-for-tests-0123456789";

export const scratchFolder = () => mkdtempSync(join(tmpdir(), "reins-test-"));

/** Starts the built server on a free port. A `dataFolder` that is passed in outlives it. */
export async function startReins({
  dataFolder = undefined,
  node = process.execPath,
  env = {},
  command = "serve",
  bin = BIN,
} = {}) {
  const folder = dataFolder ?? scratchFolder();
  const settings = {
    PATH: process.env.PATH,
    PORT: "0",
    REINS_DATA: folder,
    REINS_ADMIN_KEY: ADMIN_KEY,
    TZ: "UTC",
    ...env,
  };
  const child = spawn(node, nodeArgs([command], bin), { cwd: folder, env: settings });
  const exited = once(child, "close");
  let output = "";
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      if (/Sign in|runs at once/.test(output)) resolve(output.match(/running at (\S+),/)[1]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(output)));
  });

  /** Resolves to the status and body, whatever the status. A string is sent as it is. */
  async function request(method, path, body = undefined, key = ADMIN_KEY) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), "content-type": "application/json" },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, text, body: JSON.parse(text) };
  }

  /** Resolves to the body, and throws unless the request succeeded. */
  async function api(method, path, body = undefined) {
    const response = await request(method, path, body);
    if (response.status !== 200) throw new Error(`${method} ${path}: ${response.status} ${response.text}`);
    return response.body;
  }

  return {
    url,
    folder,
    settings,
    child,
    request,
    api,
    output: () => output,
    /** A new API key. */
    keyOf: async (role, more = {}) => (await api("POST", "/keys", { name: role, role, ...more })).key,
    publish: (agent) => api("POST", `/agents/${encodeURIComponent(agent)}/versions`, {}),
    cli: (...args) =>
      execFileSync(process.execPath, nodeArgs(args, bin), { env: settings, encoding: "utf8", stdio: "pipe" }).trim(),
    run: (agent, input = "Go.", more = {}) => api("POST", "/runs", { agent, input, wait: true, ...more }),
    decide: (run, decision, more = {}) =>
      api("POST", `/runs/${run.id}/decisions`, { callId: run.pending[0].callId, decision, wait: true, ...more }),
    /** Everything on a run's event stream, which closes when the run has ended. */
    async updates(id, headers = {}) {
      const response = await fetch(`${url}/api/v1/runs/${id}/events`, {
        headers: { authorization: `Bearer ${ADMIN_KEY}`, ...headers },
      });
      return [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
    },
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await exited;
      if (!dataFolder) rmSync(folder, { recursive: true, force: true });
    },
  };
}
