import { withStatus } from "../test/support/loopback";
import { answer, call } from "../test/support/scripted-model";
import { button, expect, link, region, sendMessage, test } from "./fixtures";

/** The scripted model calls the first tool whose description mentions the message's subject. */
const PARCELS = {
  tools: { invoices: { description: "Finds invoices and parcels." }, tracking: { description: "Tracks parcels." } },
  backend: (request, response) =>
    request.url.startsWith("/invoices")
      ? withStatus(404, { error: "no such invoice" })(request, response)
      : { place: "Leeds" },
  script({ json: { messages, tools } }) {
    const last = messages.at(-1);
    if (last.role === "tool")
      return answer(last.content.includes("Leeds") ? "It is in Leeds." : "I could not find it.");
    const about = last.content.includes("parcel") ? "parcels" : "invoices";
    return last.content.startsWith("Hello")
      ? answer("Hello.")
      : call(tools.find((tool) => tool.function.description.includes(about)).function.name, { code: "P-7" });
  },
};

test("find the bad run, change one description, fork, see it fixed, and keep it as a test", async ({
  page,
  scenario,
}) => {
  const { name, run, backend } = await scenario(PARCELS);
  await run("Hello");
  await run("Where is parcel P-7?");
  await run("Hello again");

  await page.goto("/runs");
  await page.getByLabel("Error", { exact: true }).selectOption("Any error");
  await page.getByLabel("Text").fill("p-7");
  await expect(page).toHaveURL(/error=any&text=p-7/);
  await page.reload();
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["Where is parcel P-7?"]);
  await link(page, "Where is parcel P-7?").click();
  await expect(region(page, "tool_result")).toContainText("no such invoice");
  await page.getByText("GET /invoices?code=P-7 → 404").click();
  await expect(button(page, "Copy as cURL")).toBeVisible();

  await button(page, "Fork from here").click();
  await page.getByLabel("Description of invoices").fill("Finds invoices.");
  await button(page, "Save and fork").click();
  await expect(region(page, "answer")).toContainText("It is in Leeds.");

  await link(page, "Compare with the original").click();
  await expect(page.getByRole("button", { expanded: true })).toContainText(/invoices.*tracking.*Different command/);
  await expect(region(page, "tool_result")).toHaveText([/no such invoice/, /Leeds/]);
  await link(page, `${name}, fork`).click();

  await button(page, "Keep as a test").click();
  await page.getByLabel("Must contain").fill("Leeds");
  await button(page, "Save and run").click();
  await expect(page.getByRole("row", { name: /Where is parcel/ })).toContainText("Passed");

  await page.getByText("code: P-7").last().click();
  await page.getByLabel("Tool result").fill('{"place":"York"}');
  await button(page, "Save").click();
  await expect(page.getByRole("row", { name: /Where is parcel/ })).toContainText("Not run");
  await button(page, "Run it").click();
  await expect(region(page, "Last result")).toContainText('The answer lacks "Leeds".');
  expect(backend.requests).toHaveLength(2);
});

test("the matrix leads to two descriptions, and shows before and after", async ({ page, scenario }) => {
  const { name } = await scenario(PARCELS);
  await page.goto(`/agents/${name}/choice`);
  const csv = "question,expected\nWhere is my parcel?,tracking\nIs the parcel late?,tracking\nSend my bill,invoices\n";
  await page
    .getByLabel("File of questions")
    .setInputFiles({ name: "questions.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });
  await expect(page.getByRole("heading", { name: "3 questions" })).toBeVisible();
  await page.getByLabel("New question").fill("Hello");
  await button(page, "Add").click();
  await expect(page.getByRole("heading", { name: "4 questions" })).toBeVisible();
  await button(page, "Ask all").click();
  await expect(page.getByText("2 wrong of 4")).toBeVisible();

  await button(page, "2 wrong: invoices in place of tracking").click();
  await expect(page.getByLabel("Description of tracking")).toHaveValue("Tracks parcels.");
  await page.getByLabel("Description of invoices").fill("Finds invoices.");
  await button(page, "Save and run again").click();
  await expect(page.getByText("2 wrong of 4, now 0")).toBeVisible();
});

test("a tool's failure is rehearsed, and its result then edited in a fork", { tag: "@slow" }, async ({ page }) => {
  await page.goto("/agents/SupportAgent");
  await button(page, "Rehearse").click();
  await page.getByLabel("What get_order_status does").selectOption("Fails with a status");
  await page.getByLabel("Status of get_order_status").fill("503");
  await page.getByRole("dialog").getByRole("button", { name: "Rehearse" }).click();
  await page.reload();
  await sendMessage(page, "Where is order SP-1024?");
  await expect(page.getByText("That did not work. HTTP 503")).toBeVisible();

  await link(page, "Replay").click();
  await expect(page.getByText("This result was rehearsed.")).toBeVisible();
  await button(page, "Fork with another result").click();
  await page.getByLabel("Tool result").fill('{"status":"lost at sea","items":["Lamp"],"total":5}');
  await page.getByLabel("Return as an error").uncheck();
  await button(page, "Fork").click();
  await expect(region(page, "answer")).toContainText("lost at sea");
  await page.getByRole("tab", { name: "Timeline" }).click();
  await expect(page.getByRole("table", { name: "Timeline" }).getByRole("button")).toHaveText([
    /Model: Demo/,
    /Model: Demo/,
  ]);
});

test("a person can be the model", { tag: "@slow" }, async ({ page }) => {
  await page.goto("/agents/BookingAgent");
  await button(page, "Rehearse").click();
  await page.getByLabel("Be the model").check();
  await page.getByRole("dialog").getByRole("button", { name: "Rehearse" }).click();
  await sendMessage(page, "Who is Mei?");
  const form = page.getByRole("form", { name: "Be the model" });
  async function play(command, input, value) {
    await form.getByLabel("Command").click();
    await page.getByRole("option", { name: new RegExp(`^${command}`) }).click();
    await form.getByLabel(input, { exact: true }).fill(value);
    await button(page, "Send the command").click();
  }
  await form.getByText("Read the prompt").click();
  await expect(form).toContainText("type SearchUsers");
  await play("SearchUsers", "name", "Mei");
  await page.getByRole("button", { name: /Succeeded SearchUsers/ }).click();
  await expect(region(page, "tool_result")).toContainText("mei@example.com");
  await play("Finish", "answer", "An engineer.");
  await expect(page.getByRole("article")).toContainText(/An engineer\..*2 steps/);
});

test("charts lead to the runs behind them, where two can be compared and deleted", async ({ page, reins }) => {
  for (const order of ["SP-1024", "SP-9999", "SP-9998"]) await reins.run("SupportAgent", `Where is order ${order}?`);
  await page.goto("/runs?view=charts");
  await expect(page.getByRole("figure", { name: "Cost" })).toContainText("unknown");
  await expect(region(page, "By tool").getByRole("row", { name: /get_order_status/ })).toContainText("66.7%");
  await page.getByRole("figure", { name: "Error rate" }).locator(".recharts-bar-rectangle path").last().click();
  await expect(page.getByRole("table", { name: "Runs" }).getByRole("link")).toHaveText([/SP-9998/, /SP-9999/]);

  for (const box of await page.getByRole("checkbox").all()) await box.check();
  await expect(link(page, "Compare")).toHaveAttribute("href", /compare\?a=\w+&b=\w+/);
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Delete the selected runs" }).click();
  await button(page, "Delete").click();
  await button(page, "Show all runs").click();
  await expect(page.getByRole("table", { name: "Runs" }).getByRole("link")).toHaveText([/SP-1024/]);
});

test("a suite compares both protocols side by side, with pass rates", { tag: "@slow" }, async ({ page, reins }) => {
  const { id } = await reins.run("SupportAgent", "Where is order SP-1024?");
  await reins.api("POST", `/runs/${id}/tests`, {});
  await page.goto("/agents/SupportAgent/tests");
  await button(page, "Compare").click();
  await button(page, "Run").click();
  await expect(page.getByRole("row", { name: /SP-1024/ })).toContainText("3 of 33 of 3");
  await expect(page.getByLabel("Totals")).toContainText(/command.*native/);
});

test("a long result is a table, and all of it can be opened or downloaded", { tag: "@slow" }, async ({
  page,
  scenario,
}) => {
  const items = Array.from({ length: 400 }, (_, id) => ({
    id,
    title: `Export fails for order ${id}`,
    state: id % 3 ? "closed" : "open",
    author: { name: "Ada", team: "Support" },
    labels: ["bug", "export"],
    comments: id % 7,
    updated: "2027-01-02",
    body: "The export stops halfway, and the file that it leaves cannot be opened. ".repeat(3),
  }));
  const { run } = await scenario({
    tools: { issues: {} },
    backend: () => ({ items, next: "c77" }),
    script: [call("issues"), answer("There are 400.")],
  });
  await page.goto(`/runs/${(await run()).id}?step=1`);
  const table = region(page, "tool_result").getByRole("table");
  await expect(table.getByRole("columnheader")).toHaveText(Object.keys(items[0]));
  await expect(table.getByRole("row")).toHaveCount(31);
  await table.getByRole("button", { name: "2 fields" }).first().click();
  await expect(table).toContainText("Support");
  const downloading = page.waitForEvent("download");
  await region(page, "tool_result").getByRole("link", { name: "Download" }).click();
  expect((await downloading).suggestedFilename()).toMatch(/^result-\w+\.json$/);
  await button(page, "Open the full result").click();
  await expect(page.getByRole("dialog").getByRole("table", { name: "400 rows" })).toBeVisible();
});

test("a 500-step run renders only what is in view, and scrubs to any step", { tag: "@slow" }, async ({
  page,
  scenario,
}) => {
  const { run } = await scenario({
    agent: { maxSteps: 500 },
    model: { contextWindow: 8000 },
    tools: { page: {} },
    backend: ({ url }) => ({ url, rows: Array.from({ length: 100 }, (_, id) => ({ id })) }),
    script: ({ json }) => call("page", { n: Number(json.messages.at(-1).content.match(/n=(\d+)/)?.[1] ?? 0) + 1 }),
  });
  await page.goto(`/runs/${(await run()).id}`);
  await expect(page.getByText("501 / 501")).toBeVisible();
  await page.getByRole("slider").fill("250");
  await expect(region(page, "tool_result")).toContainText("/page?n=250");
  expect(await page.getByRole("list", { name: "Steps" }).getByRole("listitem").count()).toBeLessThan(60);
});

test("a fork saves every description that was edited, and none if it is refused", { tag: "@slow" }, async ({
  page,
  reins,
  scenario,
}) => {
  const { name, run } = await scenario({
    tools: { one: {}, two: {} },
    script: [call("one"), answer("Done."), answer("Again.")],
  });
  const { id } = await run();
  const descriptions = () =>
    Promise.all(["one", "two"].map(async (tool) => (await reins.api("GET", `/tools/${tool}`)).description));
  await page.goto(`/runs/${id}`);
  await button(page, "Fork from here").click();
  for (const tool of ["one", "two"]) {
    await page.getByLabel("Change a tool's description first").click();
    await page.getByRole("option", { name: tool }).click();
    await page.getByLabel(`Description of ${tool}`).fill(`New ${tool}.`);
  }
  await page.getByText("Change the message or model").click();
  await page.getByRole("dialog").getByLabel("Message").fill("");
  await button(page, "Save and fork").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  expect(await descriptions()).toEqual(["Does one.", "Does two."]);

  await page.getByRole("dialog").getByLabel("Message").fill(`Go on, ${name}.`);
  await button(page, "Save and fork").click();
  await expect.poll(descriptions).toEqual(["New one.", "New two."]);
});
