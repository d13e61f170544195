import { raw } from "../test/support/scripted-model";
import { button, expect, test, typeInMonaco } from "./fixtures";

const monaco = (page) => page.locator(".monaco-editor .view-lines");

async function save(page, reins, name) {
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  return reins.api("GET", `/tools/${name}`);
}

test("the field list and Monaco edit one schema, and the list drops nothing that it cannot show", async ({
  page,
  reins,
}) => {
  const untouched = { anyOf: [{ $ref: "#/$defs/Id" }, { type: "null" }] };
  const rest = { $defs: { Id: { type: "integer" } }, "x-owner": "sales" };
  await page.goto("/tools/SearchUsers");
  await typeInMonaco(
    page,
    JSON.stringify({
      type: "object",
      properties: { code: { type: "string", pattern: "^P" }, boss: untouched },
      ...rest,
    }),
  );
  await expect(page.getByText("Also in the JSON: pattern")).toBeVisible();

  await page.getByLabel("Name of boss").fill("");
  await page.keyboard.type("2nd_boss");
  await page.getByLabel("Name of code").fill("parcel");
  await page.getByLabel("parcel is required").check();
  await page.getByLabel("Description of parcel").pressSequentially("Its code");
  await button(page, "Add a field").click();
  await page.getByLabel("Name of input1").fill("parcel");
  await expect(page.getByText("Another field has that name.")).toBeVisible();
  await page.getByLabel("Name of input1").fill("address");
  await page.getByLabel("Type of address").selectOption("Group");
  await button(page, "Add a field to address").click();
  await page.getByLabel("Type of input1").selectOption("Choice");
  await page.getByLabel("Choices of input1").pressSequentially("north\nsouth");
  await expect(monaco(page)).toContainText(/"description":\s"Its\scode"/);

  expect((await save(page, reins, "SearchUsers")).inputSchema).toEqual({
    type: "object",
    properties: {
      parcel: { type: "string", pattern: "^P", description: "Its code" },
      "2nd_boss": untouched,
      address: { type: "object", properties: { input1: { type: "string", enum: ["north", "south"] } } },
    },
    required: ["parcel"],
    ...rest,
  });
});

test("Monaco completes keywords and marks errors, and a refused schema stays in it", { tag: "@slow" }, async ({
  page,
}) => {
  await page.goto("/tools/SearchUsers");
  await expect(monaco(page)).toBeInViewport();
  await typeInMonaco(page, "");
  await page.keyboard.press("Delete");
  await page.keyboard.type('{"prope');
  await expect(page.locator(".suggest-widget")).toContainText("propertyNames");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("region", { name: "Inputs" }).getByRole("alert").first()).toContainText("line 1");

  await typeInMonaco(page, '{ "type": "object", "properties": { "age": { "type": "intger" } } }');
  await expect(page.locator(".squiggly-error, .squiggly-warning").first()).toBeAttached();
  await button(page, "Save").click();
  await expect(page.getByText(/Not saved.*properties\.age\.type must be one of/)).toBeVisible();
  await page.reload();
  await expect(monaco(page)).toContainText("intger");
});

test("an example proposes a schema", { tag: "@slow" }, async ({ page, reins }) => {
  await page.goto("/tools/SearchUsers");
  await button(page, "From an example").click();
  await page
    .getByLabel("Example", { exact: true })
    .fill('{"at":"2027-01-05T09:00:00Z","lines":[{"sku":"a","qty":1},{"sku":"b"}]}');
  await button(page, "Use these fields").click();
  expect((await save(page, reins, "SearchUsers")).inputSchema.properties).toEqual({
    at: { type: "string", format: "date-time" },
    lines: {
      type: "array",
      items: { type: "object", properties: { sku: { type: "string" }, qty: { type: "number" } }, required: ["sku"] },
    },
  });
});

test("trying a change asks first, and its response is trimmed by ticking fields", async ({ page, scenario }) => {
  const { backend } = await scenario({
    backend: () => ({ total: 1, people: [{ "full name": "Ada", salary: 9 }] }),
    tools: { hire: { method: "POST", inputSchema: { type: "object", properties: { team: { type: "string" } } } } },
  });
  await page.goto("/tools/hire");
  const trial = page.getByRole("region", { name: "Try it" });
  await trial.getByLabel("team").fill("Design");
  await button(page, "Try it").click();
  await expect(page.getByRole("dialog")).toContainText("This is a real call");
  expect(backend.requests).toEqual([]);
  await button(page, "Run it").click();
  await expect(trial).toContainText("salary");
  expect(backend.requests[0].json).toEqual({ team: "Design" });

  await button(page, "Choose fields to keep").click();
  await page.getByLabel("salary").uncheck();
  await expect(page.getByRole("region", { name: "Trimmed response" })).not.toContainText("salary");
  await button(page, "Keep these fields").click();
  await button(page, "Choose fields to keep").click();
  await expect(page.getByLabel("full name")).toBeChecked();
  await expect(page.getByLabel("salary")).not.toBeChecked();
  await button(page, "Cancel").click();
  await button(page, "Try it").click();
  await button(page, "Run it").click();
  await trial.getByRole("button", { name: "Raw" }).click();
  await expect(trial.locator("pre")).toHaveText('{"total":1,"people":[{"full name":"Ada"}]}');
});

test("the coach flags a vague tool as it is edited, and its fixes take one click", async ({
  page,
  reins,
  scenario,
}) => {
  const { name } = await scenario({
    tools: { data: { description: "fetches data", method: "POST", path: "/v1/invoices", confirm: false } },
  });
  await page.goto(`/agents/${name}`);
  await page.getByRole("tab", { name: "Coach 4" }).click();
  await button(page, "Ask first").click();
  await expect(page.getByRole("tab", { name: "Coach 3" })).toBeVisible();

  await page.getByRole("link", { name: "data", exact: true }).first().click();
  await page.waitForURL("/tools/data");
  await button(page, "Rename to create_invoices").click();
  await expect(page).toHaveURL("/tools/create_invoices");
  await page.getByLabel("What it does").fill("Issues an invoice to a customer");
  await page.getByRole("button", { name: /Add "Call when/ }).click();
  await expect(page.getByText("Nothing to improve.")).toBeVisible();
  expect((await save(page, reins, "create_invoices")).description).toBe(
    "Issues an invoice to a customer. Call when the user asks to create invoices.",
  );
});

test("Improve shows a model's rewrite as a diff", { tag: "@slow" }, async ({ page, scenario }) => {
  const { model } = await scenario({
    script: [raw("Lists open invoices. Call when asked about bills.")],
    tools: { invoices: { description: "Lists all invoices." } },
  });
  await page.goto("/tools/invoices");
  await button(page, "Improve").click();
  await expect(page.getByRole("dialog").getByRole("deletion")).toHaveText("all");
  await button(page, "Use this description").click();
  await expect(page.getByLabel("What it does")).toHaveValue("Lists open invoices. Call when asked about bills.");
  expect(model.lastMessage().content).toContain("type invoices");
});

test("edits survive leaving the page, and two tabs' edits are merged or put to the user", { tag: "@slow" }, async ({
  page,
  context,
  reins,
}) => {
  const other = await context.newPage();
  await other.goto("/tools/SearchUsers");
  await expect(other.getByLabel("What it does")).toBeVisible();
  await page.goto("/tools/SearchUsers");
  await page.getByLabel("What it does").fill("Mine.");
  await page.getByRole("link", { name: "Runs" }).click();
  await expect(page.getByText("No runs yet")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("What it does")).toHaveValue("Mine.");

  await other.getByLabel("What it does").fill("Theirs.");
  await other.getByLabel("Message for an empty result").fill("Nobody.");
  await save(other, reins, "SearchUsers");
  await page.reload();

  await expect(page.getByText("The description changed elsewhere")).toBeVisible();
  await button(page, "Keep mine").click();
  await expect
    .poll(() => reins.api("GET", "/tools/SearchUsers"))
    .toMatchObject({ description: "Mine.", emptyMessage: "Nobody." });
});

test("a renamed input keeps its place, a group survives a change of type, and Ctrl+S takes a tag being typed", {
  tag: "@slow",
}, async ({ page, reins, scenario }) => {
  const address = { type: "object", properties: { city: { type: "string" } } };
  await scenario({
    tools: {
      move: {
        method: "POST",
        path: "/sites/{id}",
        tags: [],
        inputSchema: { properties: { id: {}, tenant: {}, address } },
        action: { inputs: { tenant: { in: "header", name: "X-Tenant" } } },
      },
    },
  });
  await page.goto("/tools/move");
  await page.getByLabel("Name of tenant").fill("tenant_id");
  await page.getByLabel("Name of id").fill("site");
  await page.getByLabel("Type of address").selectOption("List");
  await page.getByLabel("Type of address").selectOption("Group");
  await page.getByLabel("Tags").pressSequentially("Sites");
  await page.keyboard.press("ControlOrMeta+s");
  await expect
    .poll(() => reins.api("GET", "/tools/move"))
    .toMatchObject({
      tags: ["Sites"],
      inputSchema: { properties: { address } },
      action: { path: "/sites/{site}", inputs: { tenant_id: { in: "header", name: "X-Tenant" } } },
    });
});

test("a binding follows only a rename that a person made, goes with its input, and can become a secret", {
  tag: "@slow",
}, async ({ page, reins, scenario }) => {
  const text = { type: "string" };
  const hook = "a1".repeat(12);
  const s = await scenario({
    tools: {
      bound: {
        path: `/hooks/${hook}`,
        inputSchema: { properties: { customer: text, region: text, pin: text } },
        bindings: { customer: { context: "id" }, region: { value: "eu" }, pin: { value: "4711" } },
      },
    },
  });
  await page.goto("/tools/bound");
  await button(page, "Remove region").click();
  await typeInMonaco(page, JSON.stringify({ properties: { note: text, pin: text } }));
  await expect(page.getByLabel("Who supplies note")).toHaveValue("model");
  await button(page, "From an example").click();
  await page.getByLabel("Example", { exact: true }).fill('{"client":"c7","pin":"1"}');
  await button(page, "Use these fields").click();
  await button(page, "Save").click();
  await expect(page.getByText(/Not saved.*whether customer was renamed/)).toBeVisible();
  await button(page, "Renamed to…").click();
  await page.getByRole("option", { name: "client" }).click();
  await page.getByLabel("Name of client").fill("buyer");

  await page.getByLabel("Who supplies pin").selectOption("A secret");
  await button(page, "Add secret").click();
  await expect(page.getByLabel("Who supplies pin")).toHaveValue("secret");
  await button(page, "Move it into the connection").click();
  await expect(page.getByLabel("Path", { exact: true })).toHaveValue("/hooks/{path_secret}");
  expect((await save(page, reins, "bound")).bindings).toEqual({
    buyer: { context: "id" },
    pin: { secret: "pin" },
    path_secret: { secret: "path_secret" },
  });
  await s.try("bound", {}, { context: { id: "c7" } });
  expect(s.backend.requests[0].url).toBe(`/hooks/${hook}?buyer=c7&pin=4711`);

  await page.goto("/tools");
  await button(page, "New tool").click();
  await page.getByLabel("Name", { exact: true }).fill("hook");
  await page.getByLabel("What it does").fill("Posts.");
  await page.getByLabel("Address").fill(`${s.backend.url}/hooks/${hook}`);
  await button(page, "Create tool").click();
  await page.waitForURL("/tools/hook");
  expect(JSON.stringify(await reins.api("GET", "/tools/hook"))).not.toContain(hook);
  await s.try("hook");
  expect(s.backend.requests[1].url).toBe(`/hooks/${hook}`);
});
