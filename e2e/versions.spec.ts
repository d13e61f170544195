import { answer } from "../test/support/scripted-model";
import { expect, test } from "./fixtures";

test("a builder publishes, sees a change fail its test, and rolls back", async ({ page, reins, scenario }) => {
  const { name } = await scenario({
    script: ({ json }) => answer(json.messages[0].content.match(/Be \w+/)[0]),
    agent: { role: "Be kind." },
    tools: { pay: { method: "POST" } },
  });
  await reins.api("PUT", `/agents/${name}/tests/kind`, { input: "Hi.", expect: { answerHas: ["kind"] } });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const link = (name) => page.getByRole("link", { name, exact: true });

  await page.goto(`/agents/${name}`);
  await link("Publish").click();
  await button("Publish").click();
  await expect(page.getByText("Nothing to publish")).toBeVisible();

  await link("Build").click();
  await page.getByRole("textbox", { name: "Role" }).fill("Be curt.");
  await link("Publish").click();
  await expect(page.getByRole("deletion")).toHaveText("kind");
  await expect(page.getByRole("insertion")).toHaveText("curt");
  await button("Run on both").click();
  await expect(page.getByRole("row", { name: "kind Passed Failed" })).toBeVisible();
  await page.getByLabel("Note").fill("Shorter answers");
  await button("Publish").click();
  await expect(page.getByText("Published: version 2")).toBeVisible();

  const { id } = await reins.run(name, "Hi.", { version: "published" });
  await page.goto(`/runs/${id}`);
  await link("Version 2").click();
  await expect(page.getByRole("region", { name: "Version 2 against version 1" })).toContainText("Shorter answers");

  await reins.api("PUT", "/tools/pay", { ...(await reins.api("GET", "/tools/pay")), confirm: false });
  await link("Draft").click();
  await expect(page.getByRole("list", { name: "Changes" })).toContainText(/No longer asks first.*Runs without asking/);
  await button("Publish").click();
  await expect(page.getByText("Published: version 3")).toBeVisible();
  await button("Roll back").last().click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/This withdraws versions 2 and 3\..*Now asks first/);
  await dialog.getByRole("button", { name: "Roll back" }).click();
  await expect(page.getByText("Published: version 1")).toBeVisible();
  expect((await reins.run(name, "Hi.", { version: "published" })).output).toBe("Be kind");
  await button("Restore").last().click();
  await expect(dialog).toContainText("Version 2 was withdrawn.");
});
