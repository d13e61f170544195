import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { answer } from "../test/support/scripted-model";
import { expect, test } from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const RUNNERS = { curl: ["sh", "-c"], JavaScript: [process.execPath, "--input-type=module", "-e"] };

async function copyFrom(page, place) {
  await place.getByRole("button", { name: "Copy" }).click();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function outputOf(language, code, key) {
  const [program, ...options] = RUNNERS[language];
  const env = { PATH: process.env.PATH, REINS_API_KEY: key };
  return (await promisify(execFile)(program, [...options, code], { env })).stdout;
}

test("the snippets of an agent with an awkward name run as copied, with a key made beside them", async ({
  page,
  reins,
  scenario,
}) => {
  const agent = 'Ann\'s "$HOME" `店` 100%!';
  const { name } = await scenario({ script: () => answer("At your service.") });
  await reins.api("POST", `/agents/${name}/rename`, { to: agent });
  await page.goto(`/agents/${encodeURIComponent(agent)}/endpoints`);
  await expect(page.getByRole("link", { name: "Go to Versions" })).toBeVisible();
  await reins.publish(agent);

  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "New key" }).click();
  await dialog.getByLabel("Name").fill("Shop");
  await dialog.getByLabel("Role").selectOption("operator");
  await dialog.getByRole("button", { name: "Create key" }).click();
  const key = await copyFrom(page, dialog);
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("link", { name: "Go to Versions" })).toBeHidden();
  expect((await reins.api("GET", "/keys")).items).toMatchObject([{ name: "Shop", role: "operator", agent }]);

  for (const way of ["REST API", "OpenAI client"]) {
    const section = page.getByRole("region", { name: way });
    for (const language of Object.keys(RUNNERS)) {
      await section.getByRole("tab", { name: language }).click();
      expect(await outputOf(language, await copyFrom(page, section), key)).toContain("At your service.");
    }
  }
  const { mcpServers } = JSON.parse(await copyFrom(page, page.getByRole("region", { name: "MCP" })));
  expect(mcpServers.reins.url).toBe(`${reins.url}/mcp`);

  await page.getByRole("button", { name: "Replace" }).click();
  await dialog.getByRole("button", { name: "Replace" }).click();
  const fresh = await copyFrom(page, dialog);
  expect((await reins.request("GET", "/me", undefined, key)).status).toBe(401);
  expect((await reins.request("GET", "/me", undefined, fresh)).status).toBe(200);
});

test("the reference lists every route, finds one, explains it, and its curl runs", { tag: "@slow" }, async ({
  page,
  reins,
}) => {
  const { paths } = await reins.api("GET", "/openapi.json");
  await page.goto("/reference");
  await expect(page.getByRole("button", { name: /^[A-Z]+ \/api\/v1\// })).toHaveCount(
    Object.values(paths).flatMap(Object.keys).length,
  );

  await page.getByLabel("Search routes").fill("post /api/v1/runs run an agent");
  await page.getByRole("button", { name: /Run an agent/ }).click();
  await page.reload();
  const entry = page.locator('[id="runs.start"]');
  await expect(entry).toContainText("Needs the operator role. A key that is limited to one agent may call it.");
  await expect(entry).toContainText(/Body.*idempotencyKey.*Response.*pending/);
  const key = await reins.keyOf("builder");
  const curl = (await copyFrom(page, entry)).replace("AGENT", (await reins.api("GET", "/agents")).items[0].name);
  expect(JSON.parse(await outputOf("curl", curl, key))).toMatchObject({ input: "INPUT", via: "api" });

  await page.getByRole("button", { name: /^POST \/mcp/ }).click();
  expect(await outputOf("curl", await copyFrom(page, page.locator("#mcp")), key)).toContain("get_outcome");
});
