import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect } from "@playwright/test";
import { startReins } from "../test/support/reins";
import { createScenario } from "../test/support/scenario";

export { expect };

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** The sign-in link that the server printed when it started. */
export const ownerLink = (reins) => reins.output().match(/\S+token=\S+/)[0];

/** Resets a server to its samples. This takes far less CPU than starting another server and loading Next again. */
async function reset({ api }) {
  const all = async (path) => (await api("GET", path)).items;
  for (const kind of ["run", "fork", "rehearsal", "test"]) {
    for (const { id } of await all(`/runs?kind=${kind}`)) await api("POST", `/runs/${id}/cancel`);
  }
  for (const kind of ["tools", "agents", "models", "connections"]) {
    for (const { name } of await all(`/${kind}?limit=10000`))
      await api("DELETE", `/${kind}/${encodeURIComponent(name)}`);
  }
  for (const runs of [{}, { kind: "test" }]) await api("POST", "/deletions", { runs });
  for (const { id } of await all("/keys")) await api("DELETE", `/keys/${id}`);
  await api("DELETE", "/approvals/webhook");
  await api("DELETE", "/samples");
  await api("POST", "/samples", {});
}

/**
 * Each test gets a server with only the samples, and a signed-in page. The test fails if that page throws, breaks the
 * content policy or requests anything from another origin.
 *
 * A worker's tests share one server, which is reset between them. The reset leaves projects, people, passwords and the
 * audit log, so a test that changes or reads those sets `ownServer`. Setting `serverEnv` also gives a test its own server.
 */
export const test = base.extend({
  serverEnv: [{}, { option: true }],
  ownServer: [false, { option: true }],

  sharedServer: [
    async ({ browserName: _ }, use) => {
      const shared = {};
      await use(shared);
      await shared.reins?.stop("SIGKILL");
    },
    { scope: "worker" },
  ],

  async reins({ serverEnv, ownServer, sharedServer }, use) {
    if (!ownServer && Object.keys(serverEnv).length === 0) {
      if (sharedServer.reins) await reset(sharedServer.reins);
      sharedServer.reins ??= await startReins();
      return use(sharedServer.reins);
    }
    const reins = await startReins({ env: serverEnv });
    await use(reins);
    await reins.stop("SIGKILL");
  },

  async scenario({ reins }, use) {
    const created = [];
    await use(async (setUp) => created[created.push(await createScenario(reins, setUp)) - 1]);
    for (const scenario of created) scenario.stop();
  },

  baseURL: ({ reins }, use) => use(reins.url),

  async page({ page, reins }, use) {
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && problems.push(message.text()),
    );
    page.on(
      "request",
      (request) => /^http/.test(request.url()) && !request.url().startsWith(reins.url) && problems.push(request.url()),
    );
    await page.request.get(ownerLink(reins), { maxRedirects: 0 });
    await use(page);
    expect(problems).toEqual([]);
  },
});

/** Replaces the text of the page's Monaco editor, as pasting would. */
export async function typeInMonaco(page, text) {
  await page.locator(".monaco-editor .view-lines").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
  await page.keyboard.press("ControlOrMeta+v");
}

export async function sendMessage(page, text) {
  await page.getByLabel("Message", { exact: true }).fill(text);
  await page.getByRole("button", { name: "Send", exact: true }).click();
}

/** Accepts an operator's invitation as Olga, and waits for her home page. */
export async function joinAsOperator(page, invitation) {
  await page.goto(invitation);
  await page.getByLabel("Name").fill("Olga");
  await page.getByLabel("Email").fill("olga@example.com");
  await page.getByLabel("Password").fill("a long password");
  await page.getByRole("button", { name: "Join" }).click();
  await page.waitForURL("/approvals");
}

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function seriousViolations(page, rules = {}) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  // Without `resultTypes`, axe also builds a selector for every element that passes, and that is slow.
  const violations = await page.evaluate(
    async (options) => (await window.axe.run({ ...options, resultTypes: ["violations"] })).violations,
    rules,
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) =>
    nodes.map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ""}`),
  );
}
