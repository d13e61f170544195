import { test as base, expect } from "@playwright/test";
import { startReins } from "../test/support/reins";
import { createScenario } from "../test/support/scenario";

export { expect };

/** Brings an installation back to its samples, which costs far less than starting another and loading its pages. */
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
  await api("DELETE", "/samples");
  await api("POST", "/samples", {});
}

/**
 * Each test gets a fresh installation and a signed-in page. It fails if that page throws, breaks the content policy
 * or requests anything from another origin. Tests that touch only definitions and runs can set `reusesServer`.
 */
export const test = base.extend({
  serverEnv: [{}, { option: true }],
  reusesServer: [false, { option: true }],

  lastingServer: [
    async ({ browserName: _ }, use) => {
      const lasting = {};
      await use(lasting);
      await lasting.reins?.stop("SIGKILL");
    },
    { scope: "worker" },
  ],

  async reins({ serverEnv, reusesServer, lastingServer }, use) {
    if (reusesServer && Object.keys(serverEnv).length === 0) {
      if (lastingServer.reins) await reset(lastingServer.reins);
      lastingServer.reins ??= await startReins();
      return use(lastingServer.reins);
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
    await page.request.get(reins.output().match(/\S+token=\S+/)[0], { maxRedirects: 0 });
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
