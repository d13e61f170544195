import assert from "node:assert";
import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { RoundRobinPool } from "undici";
import { createDatabase } from "../../test/support/postgres.ts";
import { ADMIN_KEY, BIN, startReins } from "../../test/support/reins.ts";
import { runSql } from "../../test/support/sql.ts";
import { installedBrowser } from "../browser.js";
import { ROOT } from "../steps.js";
import { taskOf } from "./parcels.js";

/** The inputs differ on every run, unless SEED is set. */
export const SEED = Number(process.env.SEED ?? Date.now() % 100_000);

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function msOf(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const rounded = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 2 ? 2 : value < 20 ? 1 : 0 });

async function addAgents({ api, publish }, mockUrl) {
  await api("PUT", "/models/stand-in", { provider: "openai-compatible", baseUrl: mockUrl, model: "stand-in" });
  await api("PUT", "/connections/depot", {
    kind: "http",
    baseUrl: mockUrl,
    auth: { type: "bearer", token: "a secret to scrub for" },
  });
  await api("PUT", "/tools/weigh", {
    description: "Returns a parcel's weight and scans. Call when the user names a parcel.",
    tags: ["parcels"],
    inputSchema: { type: "object", properties: { code: { type: "integer" } }, required: ["code"] },
    action: { kind: "http", connection: "depot", method: "GET", path: "/parcels/{code}" },
  });
  for (const protocol of ["command", "native"]) {
    await api("PUT", `/agents/${protocol}`, {
      role: "You weigh parcels.",
      model: "stand-in",
      tags: { any: ["parcels"] },
      protocol,
      maxSteps: 1000,
    });
    await publish(protocol);
  }
}

/** Sets up Reins with the agents `command` and `native`, and resolves to the figures that `measure` noted. */
export async function withHarness(kind, env, measure) {
  const child = fork(join(ROOT, "scripts/bench/mock-server.js"));
  const mockUrl = `http://127.0.0.1:${(await once(child, "message"))[0]}`;
  const database = kind === "postgresql" ? await createDatabase() : undefined;
  const reins = await startReins({ env: { ...database?.env, ...env } });
  const pool = new RoundRobinPool(reins.url.replace("localhost", "127.0.0.1"));
  const figures = new Map();
  let [browser, nextParcel] = [null, SEED];

  const harness = {
    reins,
    mockUrl,
    database,
    sql: (statement) => runSql(reins, statement),
    cli: async (...args) =>
      (await promisify(execFile)(process.execPath, [BIN, ...args], { env: reins.settings, maxBuffer: 2 ** 28 })).stdout,
    note: (label, value) => void figures.set(label, rounded(value)),

    /** Notes the median time of some rounds. */
    async time(label, work, rounds = 1) {
      const all = [];
      for (let round = 0; round < rounds; round++) all.push(await msOf(() => work(round)));
      harness.note(`${label}, ms`, median(all));
    },

    task(calls, waitMs) {
      nextParcel += calls + 1;
      return taskOf(nextParcel, calls, waitMs);
    },

    /** Passes a new task to `ask`, and checks the answer. */
    async check(ask, calls, waitMs) {
      const { input, answer } = harness.task(calls, waitMs);
      assert.equal(await ask(input), answer);
    },

    /** Runs an agent over REST. It avoids `fetch`, which would take more CPU time away from the server. */
    async run(agent, input) {
      const headers = { authorization: `Bearer ${ADMIN_KEY}` };
      const { body } = await pool.request({
        method: "POST",
        path: "/api/v1/runs",
        headers,
        body: JSON.stringify({ agent, input, wait: true }),
      });
      return body.json();
    },

    ask: (agent) => async (input) => {
      const { output, error } = await harness.run(agent, input);
      return output ?? error.message;
    },

    /** A signed-in page that has loaded the app once. */
    async page() {
      browser = await chromium.launch({ executablePath: installedBrowser() });
      const page = await browser.newPage({ baseURL: reins.url, viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(120_000);
      await page.goto(reins.cli("link"));
      await page.getByRole("link", { name: "BookingAgent" }).waitFor();
      return page;
    },

    /** Waits for text to be on the page. Playwright's locators poll too slowly for a measurement. */
    shown: (page, text) =>
      page.waitForFunction((wanted) => document.querySelector("main")?.textContent.includes(wanted), text),
  };

  try {
    await addAgents(reins, mockUrl);
    await measure(harness);
    return figures;
  } finally {
    await Promise.all([browser?.close(), pool.destroy(), reins.stop("SIGKILL")]);
    child.kill();
    await database?.drop();
  }
}
