import { resultsOf } from "../test/support/scenario";
import { answer, call } from "../test/support/scripted-model";
import { NO_POSTGRES, POSTGRES_URL, startMcp } from "../test/support/tool-sources";
import { button, expect, test } from "./fixtures";

const field = (page, name) => page.getByRole("dialog").last().getByLabel(name, { exact: true });

async function addFrom(page, source) {
  await page.goto("/tools");
  await button(page, "Add from").click();
  await page.getByRole("menuitem", { name: source }).click();
}

async function create(page, name) {
  await field(page, "Name").fill(name);
  await field(page, "What it does, and when to call it").fill("Does it.");
  await field(page, "Tags").pressSequentially("made,");
  await button(page, "Create tool").click();
  await page.waitForURL(`/tools/${name}`);
}

async function connect(page, name, address) {
  await field(page, "Connection").click();
  await page.getByRole("option", { name: "New connection…" }).click();
  await field(page, "Name").fill(name);
  await field(page, "Address").fill(address);
  await button(page, "Test").click();
  await expect(page.getByText(/^Connected/)).toBeVisible();
  await button(page, "Save connection").click();
  await expect(button(page, "Save connection")).toBeHidden();
}

/** Has an agent with the tag call the tool, and returns the result that the model got. */
async function calledByAgent(scenario, tool, input, tag = "made") {
  const s = await scenario({ script: [call(tool, input), answer("Done.")], agent: { tags: { any: [tag] } } });
  return resultsOf(await s.run())[0].content;
}

test("OpenAPI: choose by tag, with the connection prefilled, and a second API of that title kept apart", async ({
  page,
  scenario,
}) => {
  const { backend } = await scenario({ backend: () => ({ rooms: 3 }) });
  const document = {
    openapi: "3.1.0",
    info: { title: "Hotel" },
    servers: [{ url: backend.url }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    paths: {
      "/rooms": { get: { operationId: "listRooms", tags: ["Rooms"] } },
      "/staff": { delete: { tags: ["Staff"] } },
    },
  };
  await addFrom(page, "OpenAPI document");
  await field(page, "Or paste the document").fill(JSON.stringify(document));
  await button(page, "Continue").click();
  await field(page, "All of Staff").uncheck();
  await field(page, "Token").fill("hotel-token");
  await button(page, "Import 1 tool").click();
  await page.waitForURL("/tools?tag=hotel");
  expect(await calledByAgent(scenario, "listRooms", {}, "hotel")).toBe('{"rooms":3}');
  expect(backend.requests[0].headers.authorization).toBe("Bearer hotel-token");

  await addFrom(page, "OpenAPI document");
  await field(page, "Or paste the document").fill(
    JSON.stringify({ ...document, servers: [], paths: { "/bills": { get: {} } } }),
  );
  await button(page, "Continue").click();
  await field(page, "Address").fill(backend.url);
  await field(page, "Token").fill("other-token");
  await button(page, "Import 1 tool").click();
  await page.waitForURL("/tools?tag=hotel_2");
});

test("cURL: choose what the model fills and what is secret, then edit the keys", async ({ page, scenario }) => {
  const { backend } = await scenario({ backend: ({ url }) => ({ url }) });
  await addFrom(page, "cURL command");
  await field(page, "Command").fill(
    `curl '${backend.url}/orders/42?lang=en' -H 'X-Api-Key: shop-key' -H 'X-Shop: s1' -b a=1`,
  );
  await field(page, "lang").selectOption("Fixed");
  await field(page, "X-Shop").selectOption("Secret");
  await expect(page.getByText("Encrypted, and hidden")).toHaveCount(3);
  await create(page, "get_order");
  expect(await calledByAgent(scenario, "get_order", { order_id: "7" })).toBe('{"url":"/orders/7?lang=en"}');
  expect(backend.requests[0].headers).toMatchObject({ "x-api-key": "shop-key", "x-shop": "s1", cookie: "a=1" });

  await page.goto("/connections");
  await page
    .getByRole("row")
    .filter({ hasText: "1 more key, 1 secret" })
    .getByText(new URL(backend.url).host, { exact: true })
    .click();
  await field(page, "Authentication").selectOption("None");
  await button(page, "Key for every call").click();
  await field(page, "Key name").fill("X-New");
  await field(page, "Value of X-New").fill("new");
  await button(page, "Save connection").click();
  await expect(button(page, "Save connection")).toBeHidden();
  await calledByAgent(scenario, "get_order", { order_id: "7" });
  expect(Object.keys(backend.requests[1].headers).filter((name) => /^x-|cookie/.test(name))).toEqual([
    "x-shop",
    "x-new",
  ]);
});

test("MCP: import, then read a changed description before it is taken", { tag: "@slow" }, async ({
  page,
  scenario,
  reins,
}) => {
  const tools = [{ name: "weather", description: "Tells the weather.", inputSchema: { type: "object" } }];
  const server = await startMcp(tools, () => ({ content: [{ type: "text", text: "Sunny" }] }));
  await addFrom(page, "MCP server");
  await connect(page, "sky", server.url);
  await button(page, "Import 1 tool").click();
  await page.waitForURL("/tools?tag=sky");
  const s = await scenario({ script: [call("weather"), answer("Done.")], agent: { tags: { any: ["sky"] } } });
  expect(resultsOf(await reins.decide(await s.run(), "approve"))[0].content).toBe("Sunny");

  tools[0].description = "Tells the forecast.";
  await page.goto("/tools/weather");
  await button(page, "Check for changes").click();
  await expect(page.locator("ins")).toHaveText("forecast");
  await button(page, "Import 1 tool").click();
  await expect(page.getByText("// Tells the forecast.")).toBeVisible();
  server.stop();
});

test("SQL: a statement's names become inputs", { tag: "@slow" }, async ({ page, scenario }) => {
  test.skip(!POSTGRES_URL, NO_POSTGRES);
  await addFrom(page, "SQL query");
  await connect(page, "db", POSTGRES_URL);
  await field(page, "Statement").pressSequentially("select upper(:word) as loud");
  await create(page, "shout");
  expect(await calledByAgent(scenario, "shout", { word: "hi" })).toBe('{"rows":[{"loud":"HI"}]}');
});

test("a spreadsheet: answer what is ambiguous, see the preview, then save", async ({ page, scenario }) => {
  await addFrom(page, "Spreadsheet");
  const buffer = Buffer.from("Stock\n\nItem;Code;Due\nDesk;007;01/02/2027\nLamp;012;03/04/2027\n");
  await field(page, "CSV or Excel file").setInputFiles({ name: "stock.csv", mimeType: "text/csv", buffer });
  await expect(page.getByText(/could be 2027-02-01 or 2027-01-02/)).toBeVisible();
  await field(page, "Dates").selectOption("day-first");
  await expect(field(page, "Preview")).toContainText("2027-04-03");
  await create(page, "stock");
  expect(await calledByAgent(scenario, "stock", { code: "007" })).toContain(
    '[{"Item":"Desk","Code":"007","Due":"2027-02-01"}]',
  );
});

test("code: the editor knows the input's type", { tag: "@slow" }, async ({ page, scenario }) => {
  await addFrom(page, "Code");
  await create(page, "loud");
  await button(page, "Add a field").click();
  await page.getByLabel("Name of input1").fill("word");
  const editor = page.getByRole("region", { name: "Action" }).locator(".monaco-editor");
  await editor.locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText("const size = input.word.length; return size; input.wrong");
  await expect(editor.locator(".squiggly-error")).toHaveCount(1);
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect(await calledByAgent(scenario, "loud", { word: "four" })).toBe("4");
});

test("the calculator", { tag: "@slow" }, async ({ page, scenario }) => {
  await addFrom(page, "Calculator");
  await create(page, "calculate");
  expect(await calledByAgent(scenario, "calculate", { expression: "2^10 * 50%" })).toBe("512");
});

test("another agent", { tag: "@slow" }, async ({ page, scenario }) => {
  const expert = await scenario({ script: [answer("Forty-two.")] });
  await addFrom(page, "Another agent");
  await field(page, "Agent").click();
  await page.getByRole("option", { name: expert.name }).click();
  await create(page, "ask_expert");
  expect(await calledByAgent(scenario, "ask_expert", { message: "What is it?" })).toBe("Forty-two.");
});
