import { createGate } from "../test/support/gate";
import { button, expect, test } from "./fixtures";

const node = (page, id) => page.locator(`.react-flow__node[data-id="${id}"]`);
const edge = (page, id) => page.locator(`.react-flow__edge[data-id="${id}"]`);
const pane = (page) => page.locator(".react-flow__pane");

const stored = (reins, path, field) => expect.poll(async () => (await reins.api("GET", path))[field]);
const filter = (reins) => stored(reins, "/agents/BookingAgent", "tags");
const tagsOf = (reins, tool) => stored(reins, `/tools/${tool}`, "tags");

async function drag(page, from, to) {
  await from.hover();
  await page.mouse.down();
  const { x, y, width = 0, height = 0 } = to.boundingBox ? await to.boundingBox() : to;
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 8 });
  await page.mouse.up();
}

async function dropFromPalette(page, item, target = pane(page)) {
  await button(page, "Palette").click();
  await page.getByLabel("Search the palette").fill(item.split(" ").at(-1));
  const { width, height } = await target.boundingBox();
  await page
    .getByRole("button", { name: `Add the ${item}` })
    .dragTo(target, { targetPosition: { x: width - 30, y: height - 30 } });
  await button(page, "Palette").click();
}

test.beforeEach(async ({ page }) => {
  await page.goto("/agents/BookingAgent");
  await expect(node(page, "tool:SearchUsers")).toContainText("Tagged Teams");
});

test("a tag is dragged in from the palette, undone and redone", async ({ page, reins }) => {
  await dropFromPalette(page, "tag Support");
  await expect(node(page, "tool:refund_order")).toContainText("Asks first");
  await filter(reins).toEqual({ any: ["Teams", "Calendar", "Support"] });
  await page.keyboard.press("ControlOrMeta+z");
  await expect(node(page, "tool:refund_order")).toHaveCount(0);
  await filter(reins).toEqual({ any: ["Teams", "Calendar"] });
  await button(page, "Redo").click();
  await filter(reins).toEqual({ any: ["Teams", "Calendar", "Support"] });
});

test("a tool dropped on the canvas comes in alone, and undo takes its tag off again", { tag: "@slow" }, async ({
  page,
  reins,
}) => {
  await dropFromPalette(page, "tool get_order_status");
  await expect(node(page, "tool:get_order_status")).toContainText("Tagged BookingAgent");
  await expect(node(page, "agent:")).toContainText("5 tools");
  await tagsOf(reins, "get_order_status").toEqual(["Support", "BookingAgent"]);
  await button(page, "Undo").click();
  await tagsOf(reins, "get_order_status").toEqual(["Support"]);
  await filter(reins).toEqual({ any: ["Teams", "Calendar"] });
});

test("a tool dropped on a tag gets that tag", { tag: "@slow" }, async ({ page, reins }) => {
  await dropFromPalette(page, "tool get_order_status", node(page, "tag:teams"));
  await tagsOf(reins, "get_order_status").toEqual(["Support", "Teams"]);
});

test("drawing an edge tags a tool, and deleting it untags it", async ({ page, reins }) => {
  await drag(page, node(page, "tag:teams").locator(".source"), node(page, "tool:ListMeetingRooms").locator(".target"));
  await tagsOf(reins, "ListMeetingRooms").toEqual(["Calendar", "Teams"]);
  await expect(node(page, "tool:ListMeetingRooms")).toContainText("Teams and Calendar");
  await edge(page, "tag:calendar/tool:ListMeetingRooms").focus();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Delete");
  await tagsOf(reins, "ListMeetingRooms").toEqual(["Teams"]);
});

test("deleting a tag, or its edge, edits the filter and leaves the tools' tags alone", { tag: "@slow" }, async ({
  page,
  reins,
}) => {
  await edge(page, "agent:/tag:teams").locator(".react-flow__edge-interaction").click();
  await page.keyboard.press("Delete");
  await filter(reins).toEqual({ any: ["Calendar"] });
  await node(page, "tag:calendar").click();
  await page.keyboard.press("Backspace");
  await filter(reins).toEqual({ any: [] });
  await expect(page.getByText("No tools yet.")).toBeVisible();
  await tagsOf(reins, "ListMeetingRooms").toEqual(["Calendar"]);
});

test("a gesture that would change another agent says so first", async ({ page, reins }) => {
  await reins.api("PUT", "/agents/Directory", { role: "", model: "Demo (scripted, no AI)", tags: { any: ["teams"] } });
  await node(page, "tool:SearchUsers").click();
  await page.keyboard.press("Delete");
  await expect(page.getByRole("dialog")).toContainText("Directory loses SearchUsers.");
  await button(page, "Cancel").click();
  await tagsOf(reins, "SearchUsers").toEqual(["Teams"]);
  await button(page, "Remove from this agent").click();
  await button(page, "Change it anyway").click();
  await tagsOf(reins, "SearchUsers").toEqual([]);
});

test("undo and redo lose no step on a slow link", { tag: "@slow" }, async ({ page, reins }) => {
  await dropFromPalette(page, "tool get_order_status");
  await expect(node(page, "tool:get_order_status")).toBeVisible();
  await dropFromPalette(page, "tag Support");
  await node(page, "tag:teams").click();
  await page.keyboard.press("Delete");
  await filter(reins).toEqual({ any: ["Calendar", "BookingAgent", "Support"] });
  const link = createGate();
  await page.route("**/taggings", (route) => link.opened.then(() => route.continue()));
  for (const keys of ["z", "z", "z", "Shift+z", "Shift+z"]) await page.keyboard.press(`ControlOrMeta+${keys}`);
  link.open();
  await filter(reins).toEqual({ any: ["Calendar", "Teams", "BookingAgent", "Support"] });
  await tagsOf(reins, "get_order_status").toEqual(["Support", "BookingAgent"]);
});

test("taking a tag out of the filter names the tools that come in, and a new tool is the one added", {
  tag: "@slow",
}, async ({ page, reins }) => {
  await page.getByLabel("None of these tags").fill("Teams,");
  await expect(node(page, "tool:SearchUsers")).toContainText("Excluded by Teams");
  await page.getByLabel("None of these tags").press("Backspace");
  await expect(page.getByText("Removed Teams from the filter. BookingAgent gains SearchUsers.")).toBeVisible();

  await button(page, "New tool").click();
  await page.getByRole("dialog").getByLabel("Name").fill("REFUND_ORDER");
  await page.getByLabel("What it does").fill("Says no.");
  await button(page, "Create tool").click();
  await expect(node(page, "tool:REFUND_ORDER")).toBeVisible();
  await tagsOf(reins, "REFUND_ORDER").toEqual(["BookingAgent"]);
  await tagsOf(reins, "refund_order").toEqual(["Support"]);
});

test("the list of tools tells what a tag that is still being typed would do, and renames a tag", {
  tag: "@slow",
}, async ({ page, reins }) => {
  await page.goto("/tools?tag=Support");
  await page.getByLabel("Select refund_order").check();
  await button(page, "Tag 1 tool").click();
  await page.getByLabel("Add tags").fill("teams");
  await expect(page.getByRole("dialog")).toContainText("BookingAgent gains refund_order.");
  await button(page, "Apply").click();
  await tagsOf(reins, "refund_order").toEqual(["Support", "Teams"]);

  await button(page, "Rename this tag").click();
  await page.getByLabel("New name").fill("Calendar");
  await expect(page.getByRole("dialog")).toContainText("SupportAgent gains CreateCalendarEvent");
  await page.getByLabel("New name").fill("Help");
  await button(page, "Rename").click();
  await expect(page).toHaveURL("/tools?tag=Help");
  await stored(reins, "/agents/SupportAgent", "tags").toEqual({ any: ["Help"] });
});

test("the model is swapped by dragging another in", { tag: "@slow" }, async ({ page, reins }) => {
  await reins.api("PUT", "/models/Local", { provider: "openai-compatible", baseUrl: reins.url, model: "small" });
  await page.reload();
  await dropFromPalette(page, "model Local");
  await expect(node(page, "model:")).toContainText("Local");
  await stored(reins, "/agents/BookingAgent", "model").toBe("Local");
});

test("edges follow the filter as it is typed, and a tool says why it is out", { tag: "@slow" }, async ({ page }) => {
  await page.getByLabel("None of these tags").pressSequentially("teams");
  await expect(node(page, "tool:SearchUsers")).toContainText("Excluded by Teams");
  await page.getByLabel("None of these tags").fill("");
  await page.getByLabel("All of these tags").pressSequentially("Calendar");
  await expect(node(page, "tool:SearchUsers")).toContainText("Excluded: missing Calendar");
  await expect(node(page, "agent:")).toContainText("3 tools");
});

test("positions are remembered, by mouse or keyboard, until the layout is made automatic again", {
  tag: "@slow",
}, async ({ page, reins }) => {
  const placeOf = () => node(page, "tool:SearchUsers").evaluate((element) => element.style.transform);
  const automatic = await placeOf();
  await drag(page, node(page, "tool:SearchUsers"), { x: 700, y: 200 });
  await stored(reins, "/agents/BookingAgent", "layout").toHaveProperty(["tool:SearchUsers"]);
  const moved = await placeOf();
  expect(moved).not.toBe(automatic);
  await page.reload();
  await expect.poll(placeOf).toBe(moved);

  await node(page, "tag:teams").focus();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Selection" })).toContainText("Teams");
  await page.keyboard.press("ArrowDown");
  await stored(reins, "/agents/BookingAgent", "layout").toHaveProperty(["tag:teams"]);
  await button(page, "Arrange automatically").click();
  await expect.poll(placeOf).toBe(automatic);
});

test("a tag of 500 tools is folded, and unfolds in parts", { tag: "@slow" }, async ({ page, reins }) => {
  const tool = { description: "Reads.", tags: ["Teams"], inputSchema: {}, action: { kind: "fixed", reply: "ok" } };
  await reins.api("PUT", "/tools/archive_0", tool);
  for (let i = 1; i < 499; i++) await reins.api("POST", "/tools/archive_0/duplicate", { to: `archive_${i}` });
  await page.reload();
  await expect(node(page, "tag:teams")).toContainText("500 tools");
  await expect(page.locator(".react-flow__node")).toHaveCount(11);
  await node(page, "more:teams").click();
  await expect(node(page, "more:teams")).toContainText("473 more");
  await button(page, "Collapse large tags").click();
  await expect(node(page, "more:teams")).toContainText("497 more");
});

test("a failed tool stays marked after the run", { tag: "@slow" }, async ({ page }) => {
  await page.goto("/agents/SupportAgent");
  await button(page, "Where is order SP-9999?").click();
  await expect(page.getByText("That did not work.")).toBeVisible();
  await expect(node(page, "tool:get_order_status").getByRole("img", { name: "Failed" })).toBeVisible();
});

test("the home page maps the tools that agents share", { tag: "@slow" }, async ({ page, reins }) => {
  await reins.api("PUT", "/agents/Directory", { role: "", model: "Demo (scripted, no AI)", tags: { any: ["Teams"] } });
  await page.goto("/");
  await expect(node(page, "tool:SearchUsers")).toContainText("Shared by 2 agents");
  await node(page, "agent:Directory").click();
  await expect(page).toHaveURL("/agents/Directory");
});
