import { expect, test } from "./fixtures";

test("replacing a table's file keeps what was written about its inputs", { tag: "@slow" }, async ({ page, reins }) => {
  const content = Buffer.from("Item,Colour\nDesk,red").toString("base64");
  const tool = await reins.api("POST", "/tables", { file: "stock.csv", content });
  tool.inputSchema.properties.item.description = "As on the label";
  await reins.api("PUT", "/tools/stock", { ...tool, description: "Finds stock." });

  await page.goto("/tools/stock");
  await page.getByRole("button", { name: "Replace the file" }).click();
  const buffer = Buffer.from("Item,Price\nDesk,$120\nLamp,TBD\nMat,$9.50");
  await page.getByLabel("CSV or Excel file").setInputFiles({ name: "stock.csv", mimeType: "text/csv", buffer });
  await expect(page.getByText("no column for these inputs: colour.")).toBeVisible();
  await page.getByRole("button", { name: "Use this file" }).click();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect((await reins.api("GET", "/tools/stock")).inputSchema.properties).toMatchObject({
    item: { description: "As on the label" },
    price_max: { type: "number" },
  });
});
