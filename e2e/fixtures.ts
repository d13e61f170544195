import { test as base, expect } from "@playwright/test";
import { startReins } from "../test/support/reins";
import { createScenario } from "../test/support/scenario";

export { expect };

/**
 * Each test gets a fresh installation and a signed-in page. It fails if that page throws, breaks the content policy
 * or requests anything from another origin.
 */
export const test = base.extend({
  serverEnv: [{}, { option: true }],

  async reins({ serverEnv }, use) {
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
