import { newProject, withKey } from "../test/support/projects";
import { answer, call } from "../test/support/scripted-model";
import { button, expect, link, region, sendMessage, seriousViolations, test } from "./fixtures";

test.use({ ownServer: true });

const NO_PROJECT = "You cannot open this project";

/** Makes a project that borrows the demo model, with an agent in it. Returns its API. */
async function addProject(reins, name, agent = "Helper") {
  const { api } = await newProject(reins, name);
  const { model } = await reins.api("GET", "/agents/SupportAgent");
  const sharing = `/models/${encodeURIComponent(model)}/sharing`;
  await reins.api("PUT", sharing, { projects: [...(await reins.api("GET", sharing)).projects, name] });
  await api("PUT", `/agents/${agent}`, { role: `You work in ${name}.`, model, tags: {} });
  return api;
}

/** Invites someone to the project of `api`, and returns their page and a way to change their role there. */
async function join(browser, reins, api, name, role) {
  const page = await (await browser.newContext({ baseURL: reins.url })).newPage();
  const token = (await api("POST", "/invitations", { role })).link.split("#")[1];
  const data = { token, name, email: `${name.toLowerCase()}@example.com`, password: "a long password" };
  await page.request.post("/api/auth/join", { data, headers: { origin: reins.url } });
  const { userId } = await (await page.request.get("/api/v1/me")).json();
  return { page, setRole: (role, where = api) => where("PUT", `/people/${userId}/role`, { role }) };
}

async function chooseFromMenu(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).click();
}

const expectAccessible = async (page) => expect(await seriousViolations(page)).toEqual([]);

test("an admin makes a second project, and each tab stays in its own", async ({ page, context }) => {
  await page.goto("/settings");
  await button(page, "New project").click();
  await page.getByLabel("Name").fill("Default");
  await button(page, "Create project").click();
  await expect(page.getByText('There is already a project named "Default".')).toBeVisible();
  await expect(page.locator("header button")).toHaveCount(1);
  await page.getByLabel("Name").fill("人事 & Co");
  await button(page, "Create project").click();
  await expect(page.getByText("Agents need a model")).toBeVisible();
  const { search } = new URL(page.url());
  expect(new URLSearchParams(search).get("project")).toBe("人事 & Co");
  await expectAccessible(page);

  const [tab] = await Promise.all([context.waitForEvent("page"), link(page, "Tools").click({ button: "middle" })]);
  await chooseFromMenu(page, "Project: 人事 & Co", "Default");
  await expect(link(page, "SupportAgent")).toBeVisible();
  await expect(tab).toHaveURL(`/tools${search}`);
  await expect(tab.getByText("No tools yet")).toBeVisible();
  await page.goBack();
  await expect(page.getByText("Agents need a model")).toBeVisible();
});

test("runs, downloads, approvals and unsaved edits stay in their project, also after a rename", {
  tag: "@slow",
}, async ({ page, reins }) => {
  const hr = await addProject(reins, "HR", "SupportAgent");
  await page.goto("/?project=HR");
  await link(page, "SupportAgent").click();
  await sendMessage(page, "How many days off do I have?");
  await expect.poll(async () => (await hr("GET", "/runs")).items[0]?.status).toMatch(/succeeded|failed/);
  const [{ id }] = (await hr("GET", "/runs")).items;
  expect((await reins.api("GET", "/runs")).items).toEqual([]);
  const minutes = page.getByLabel("Approval timeout (minutes)");
  await page.getByText("More limits and options").click();
  await minutes.fill("999999");
  await expect(page.getByText("Not saved.")).toBeVisible();

  await page.getByRole("navigation", { name: "Agent" }).getByRole("link", { name: "Runs" }).click();
  await expect(page).toHaveURL("/runs?agent=SupportAgent&project=HR");
  await page.getByRole("button", { name: /^Clear/ }).click();
  await expect(page).toHaveURL("/runs?project=HR");
  const exported = await page.request.get(await page.getByRole("link", { name: /Export/ }).getAttribute("href"));
  expect(await exported.text()).toContain(id);
  await page.getByRole("link", { name: "How many days off" }).click();
  await expect(page).toHaveURL(new RegExp(`/runs/${id}\\?project=HR`));
  await expect(page.getByText("How many days off").first()).toBeVisible();
  await button(page, "More actions").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "Export as JSON" }).click(),
  ]);
  expect(await download.failure()).toBeNull();

  await link(page, "Settings").click();
  await expect(region(page, "API keys")).toContainText("They work only in HR.");
  await expect(region(page, "Samples")).toHaveCount(0);
  await region(page, "Projects").scrollIntoViewIfNeeded();
  await expectAccessible(page);
  await chooseFromMenu(page, "Actions for HR", "Rename");
  await page.getByLabel("New name").fill("People");
  await button(page, "Rename").click();
  await expect(button(page, "Project: People")).toBeVisible();
  await page.goto("/agents/SupportAgent?project=People");
  await page.getByText("More limits and options").click();
  await expect(minutes).toHaveValue("999999");
  await expect(page.getByText("How many days off")).toBeVisible();
  await page.goto("/agents/SupportAgent?project=HR");
  await expect(page.getByText(NO_PROJECT)).toBeVisible();
  await expectAccessible(page);

  await page.goto("/settings?project=People");
  await chooseFromMenu(page, "Actions for People", "Delete");
  await expect(page.getByRole("dialog")).toContainText("People still has 1 agent.");
  await expect(button(page, "Delete")).toBeDisabled();
  await button(page, "Cancel").click();
  await withKey(reins).in("People").api("DELETE", "/agents/SupportAgent");
  await chooseFromMenu(page, "Actions for People", "Delete");
  await expect(page.getByRole("dialog")).toContainText("Its 1 run will be deleted.");
  await button(page, "Delete").click();
  await expect(region(page, "Samples")).toBeVisible();
  await expect(page).toHaveURL("/settings");
  await expect(page.getByRole("button", { name: /^Project:/ })).toHaveCount(0);
});

test("an operator approves a call in their project, and the page closes when the role ends", { tag: "@slow" }, async ({
  browser,
  reins,
  scenario,
}) => {
  const { api: hr } = await newProject(reins, "HR");
  const { name } = await scenario({ script: [call("pay"), answer("Paid.")] });
  for (const kind of ["models", "connections"])
    await reins.api("PUT", `/${kind}/${name}/sharing`, { projects: ["HR"] });
  const action = { kind: "http", connection: name, method: "POST", path: "/pay" };
  await hr("PUT", "/tools/pay", { description: "Pays.", tags: ["pay"], inputSchema: { type: "object" }, action });
  await hr("PUT", "/agents/Payroll", { role: "You pay.", model: name, tags: { any: ["pay"] }, protocol: "native" });
  const { id } = await hr("POST", "/runs", { agent: "Payroll", input: "Pay up.", wait: true });

  const { page, setRole } = await join(browser, reins, hr, "Olga", "operator");
  await page.goto("/");
  await expect(page).toHaveURL(new RegExp(`/approvals\\?run=${id}.*&project=HR`));
  await button(page, "Approve").click();
  await expect.poll(async () => (await hr("GET", `/runs/${id}`)).output).toBe("Paid.");
  await expect(page.getByRole("button", { name: /^Project/ })).toHaveCount(0);

  await setRole("member");
  await expect(page.getByText(NO_PROJECT)).toBeVisible();
  await link(page, "Go to your home page").click();
  await expect(page.getByText("No agent is open to you yet")).toBeVisible();
  await page.context().close();
});

test("a link opens in the right project, and tells nobody which others exist", { tag: "@slow" }, async ({
  page: admin,
  browser,
  reins,
}) => {
  const [hr, it, legal] = [
    await addProject(reins, "HR"),
    await addProject(reins, "IT"),
    await addProject(reins, "Legal"),
  ];
  const runIn = async (api) => (await api("POST", "/runs", { agent: "Helper", input: "Hi.", wait: true })).id;
  const [ofIt, ofLegal] = [await runIn(it), await runIn(legal)];
  const { page, setRole } = await join(browser, reins, hr, "Ben", "chat");
  await setRole("operator", it);

  async function outcomeOf({ request }, path) {
    const response = await request.get(path, { maxRedirects: 0 });
    return response.headers().location ?? ((await response.text()).includes(NO_PROJECT) ? "refused" : "opens");
  }
  const expected = {
    "/": "/chat?project=HR",
    "/settings": "/settings?project=HR",
    "/approvals": "/approvals?project=IT",
    "/runs?project=IT": "opens",
    "/tools?project=IT": "/approvals?project=IT",
    [`/runs/${ofIt}?step=1`]: `/runs/${ofIt}?step=1&project=IT`,
    [`/approvals?run=${ofIt}&project=Renamed`]: `/approvals?run=${ofIt}&project=IT`,
    [`/runs/${ofLegal}`]: "refused",
    "/runs/unknown": "refused",
    "/agents/SupportAgent": "refused",
    ...Object.fromEntries(
      ["Legal", "Default", "Unknown"].flatMap((project) => [
        [`/runs?project=${project}`, "refused"],
        [`/chat/Helper?project=${project}`, "refused"],
        [`/chat?project=${project}`, "/chat?project=HR"],
      ]),
    ),
  };
  for (const [path, outcome] of Object.entries(expected)) expect.soft(await outcomeOf(page, path), path).toBe(outcome);
  expect(await outcomeOf(admin, "/settings?project=Unknown")).toBe("refused");
  expect(await outcomeOf(admin, "/tools?project=Default&tag=a")).toBe("/tools?tag=a");

  await page.goto("/runs?project=IT");
  await button(page, "Project: IT").click();
  await expect(page.getByRole("menuitem")).toHaveText(["HRchat", "IToperator"]);
  await expectAccessible(page);
  await page.getByRole("menuitem", { name: "HR" }).click();
  await expect(page).toHaveURL("/chat?project=HR");
  await page.context().close();
});

test("a shared model is read-only where it is borrowed, and taking it back says what stops", { tag: "@slow" }, async ({
  page,
  reins,
}) => {
  const { api: hr } = await newProject(reins, "HR");
  await reins.api("PUT", "/models/Big", { provider: "openai-compatible", baseUrl: `${reins.url}/v1`, model: "big" });
  const row = page.getByRole("row", { name: "Big" });
  await page.goto("/models");
  await expect(button(page, "Project: Default")).toBeVisible();
  await chooseFromMenu(page, "Actions for Big", "Share with projects");
  await page.getByLabel("HR").check();
  await button(page, "Save").click();
  await expect(row).toContainText("Shared");
  await button(page, "Big").click();
  await button(page, "Save model").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await chooseFromMenu(page, "Project: Default", "HR");
  await expect(row).toContainText("Shared with you");
  await expect(row.getByRole("button")).toHaveCount(0);
  await expectAccessible(page);
  await link(page, "Agents").click();
  await button(page, "New agent").first().click();
  await page.getByLabel("Name").fill("Helper");
  await page.getByLabel("Model").click();
  await expect(page.getByRole("option", { name: "Big" })).toContainText("Shared with you");
  await expectAccessible(page);
  await page.getByRole("option", { name: "Big" }).click();
  await button(page, "Create agent").click();
  await expect(page).toHaveURL("/agents/Helper?project=HR");

  await page.goto("/models");
  await expect(button(page, "Project: Default")).toBeVisible();
  await chooseFromMenu(page, "Actions for Big", "Share with projects");
  await page.getByLabel("HR").uncheck();
  await expect(page.getByRole("dialog")).toContainText("In HR, this stops the agent Helper.");
  await expectAccessible(page);
  await button(page, "Save anyway").click();
  await expect(row).not.toContainText("Shared");
  expect((await hr("GET", "/models")).items).toEqual([]);
});

test("groups give roles, and an audience lets someone without a role chat", { tag: "@slow" }, async ({
  page,
  browser,
  reins,
  scenario,
}) => {
  const GROUP = "cn=Sales, ou=Staff";
  const hr = await addProject(reins, "HR");
  const { name: model } = await scenario({ script: [answer("You have 12 days left.")] });
  await reins.api("PUT", `/models/${model}/sharing`, { projects: ["HR"] });
  await hr("PUT", "/agents/Helper", { role: "You help.", model, tags: {}, protocol: "native" });
  const { page: mia, setRole } = await join(browser, reins, reins.api, "Mia", "chat");
  await setRole("member");

  await page.goto("/people?project=HR");
  await expect(page.getByLabel("Role of Mia")).toHaveValue("member");
  await chooseFromMenu(page, "Actions for Mia", "Edit groups");
  await page.getByRole("dialog").getByLabel("Groups").pressSequentially(`${GROUP}\n`);
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(region(page, "Groups").getByRole("listitem")).toContainText([`${GROUP}1 member`]);

  await page.goto("/agents/Helper/versions?project=HR");
  const audience = region(page, "Audience");
  await expect(audience).toContainText("Once it is published, its chat will be open to everyone who has a role in HR.");
  await button(page, "Publish").click();
  await button(page, "Change the audience").click();
  await page.getByRole("radio", { name: "Chosen groups" }).check();
  await button(page, "Save").click();
  await expect(page.getByText("Add at least one group.")).toBeVisible();
  await page.getByLabel("Groups", { exact: true }).fill(GROUP.toUpperCase());
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(audience).toContainText(`Its chat is open to people in ${GROUP}, as well as`);
  await page.getByRole("navigation", { name: "Agent" }).getByRole("link", { name: "Chat" }).click();
  await expect(region(page, "Public link")).toBeVisible();
  await expect(audience).toContainText(GROUP);
  await expectAccessible(page);

  await mia.goto("/");
  await expect(mia.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText(["Chat", "Settings"]);
  await link(mia, "Helper").click();
  await sendMessage(mia, "How many days off do I have?");
  await expect(mia.getByText("You have 12 days left.").first()).toBeVisible();
  await mia.reload();
  await expect(mia.getByText("You have 12 days left.").first()).toBeVisible();
  await link(mia, "Settings").click();
  await expect(region(mia, "You")).toContainText(`You are signed in as Mia. You are in ${GROUP}.`);

  await link(page, "People").click();
  await page.getByLabel(`Role of the group ${GROUP}`).selectOption("Builder");
  await button(page, "Change the role").click();
  await expect(region(page, "Members")).toContainText("Builder through a group");
  await page.getByLabel("Search people").fill("sales");
  await expect(region(page, "Members").getByRole("listitem")).toContainText(["Mia"]);
  await expect(region(page, "Members").getByRole("listitem")).toHaveCount(1);
  await button(page, "Add a group").click();
  await page.getByLabel("Group", { exact: true }).fill("auditors");
  await page.getByRole("radio", { name: "Operator" }).check();
  await expectAccessible(page);
  await button(page, "Add the group").click();
  await expect(page.getByLabel("Role of the group auditors")).toHaveValue("operator");
  await button(page, "Invite").click();
  await expect(page.getByRole("dialog")).toContainText("Invite someone to HR");
  await button(page, "Create link").click();
  await button(page, "Done").click();
  await expect(region(page, "Pending links")).toContainText("Chat only in HR");
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  await mia.goto("/");
  await expect(mia).toHaveURL("/?project=HR");

  await page.getByLabel("Role of Mia").selectOption("Operator");
  await expect(page.getByRole("dialog")).toContainText("They keep the builder role through a group.");
  await mia.context().close();
});
