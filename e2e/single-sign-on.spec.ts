import { once } from "node:events";
import { createServer } from "node:http";
import { OVER_50, refunding } from "../test/approvals/refunds";
import { GITEA, GITEA_USER, startGitea } from "../test/support/gitea";
import { CLIENT } from "../test/support/identity-provider";
import { newProject } from "../test/support/projects";
import { test as base, button, expect, link, region, sendMessage, seriousViolations } from "./fixtures";

const PEOPLE = {
  sam: { name: "Sam Seller", email: "sam@example.com", email_verified: true, groups: ["Sellers", "staff"] },
  fay: { name: "Fay Finch", email: "fay@example.com", email_verified: true, groups: ["Finance", "staff"] },
  eve: { name: "Eve", email: "eve@other.test", email_verified: true },
};

const callbackOf = (reins) => `${reins.url}/api/auth/sso/callback`;

/** oidc-provider's pages ask for a web font, and no test may reach outside this machine. */
const stayLocal = (context) =>
  context.route(
    ({ hostname }) => !["localhost", "127.0.0.1"].includes(hostname),
    (route) => route.abort(),
  );

const test = base.extend({
  /** oidc-provider, on another site than Reins. By default it puts everything but `sub` in userinfo. */
  async issuer({ reins }, use) {
    const { default: Provider } = await import("oidc-provider");
    const server = createServer();
    await once(server.listen(0, "127.0.0.1"), "listening");
    const issuer = `http://${reins.url.includes("localhost") ? "127.0.0.1" : "localhost"}:${server.address().port}`;
    const provider = new Provider(issuer, {
      clients: [{ client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: [callbackOf(reins)] }],
      claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
      pkce: { required: () => true },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...PEOPLE[sub] }) }),
    });
    server.on("request", provider.callback());
    await use(issuer);
    server.close().closeAllConnections();
  },

  async gitea({ browserName: _ }, use) {
    const gitea = await startGitea();
    await use(gitea);
    await gitea.stop();
  },

  /** Opens a page in a browser that is signed in nowhere. */
  async newPerson({ browser, reins }, use) {
    const contexts = [];
    await use(async (path) => {
      const context = await browser.newContext({ baseURL: reins.url });
      contexts.push(context);
      await stayLocal(context);
      const page = await context.newPage();
      await page.goto(path);
      return page;
    });
    for (const context of contexts) await context.close();
  },
});

test.use({ ownServer: true });

const expectAccessible = async (page) => expect.soft(await seriousViolations(page)).toEqual([]);

async function fillIn(page, fields) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
}

async function pressTest(page) {
  const opened = page.context().waitForEvent("page");
  await page.getByRole("dialog").getByRole("button", { name: "Test", exact: true }).click();
  return opened;
}

async function signInAtProvider(page, login) {
  await page.getByPlaceholder("Enter any login").fill(login);
  await page.getByPlaceholder("and password").fill("any");
  await button(page, "Sign-in").click();
  await button(page, "Continue").click();
}

test("an admin sets up oidc-provider, tests it and turns off passwords", { tag: "@slow" }, async ({
  page,
  reins,
  issuer,
  newPerson,
}) => {
  test.slow();
  await stayLocal(page.context());
  await reins.api("PUT", "/projects/Sales", {});
  await page.goto("/settings");
  const section = region(page, "Single sign-on");
  await button(section, "Set up").click();
  await expect(page.getByLabel("Redirect address")).toHaveValue(callbackOf(reins));
  await fillIn(page, {
    Issuer: issuer,
    "Client ID": CLIENT.clientId,
    "Client secret": "a typo",
    Scopes: "openid email profile groups",
    "Provider's name": "Acme ID",
    "Allowed domains": "example.com,",
  });
  await signInAtProvider(await pressTest(page), "sam");
  await expect(region(page, "Test result")).toContainText("invalid_client");

  await fillIn(page, { "Client secret": CLIENT.clientSecret });
  await page.getByLabel("Turn off passwords").check();
  await button(page, "Save").click();
  await expect(page.getByText("Test these settings first")).toBeVisible();
  await expect((await pressTest(page)).getByText("The test has finished")).toBeVisible();
  await expect(region(page, "Test result")).toContainText(/A new one.*Sam Seller.*Sellers, staff.*None yet/);
  await page.getByText("Claims from the provider").click();
  await expect(region(page, "Test result")).toContainText(/email.verified/i);
  await expectAccessible(page);
  await button(page, "Save").click();

  for (const [group, project, role] of [
    ["Sellers", "Sales", "builder"],
    ["staff", "Default", "chat"],
  ]) {
    await section.getByLabel("Group", { exact: true }).fill(group);
    await section.getByLabel("Project of the group").selectOption(project);
    await section.getByLabel("Role of the group").selectOption(role);
    await button(section, "Add").click();
    await expect(section.getByLabel(`Role of ${group.toLowerCase()} in ${project}`, { exact: true })).toHaveValue(role);
  }
  await section.getByLabel("Role of staff in Default", { exact: true }).selectOption("operator");
  await expect(section.getByLabel("Role of staff in Default", { exact: true })).toHaveValue("operator");
  await expect(region(page, "You")).toContainText("Owner");
  await expectAccessible(page);

  const eve = await newPerson("/");
  await link(eve, "Continue with Acme ID").click();
  await signInAtProvider(eve, "eve");
  await expect(eve.getByText("The domain of this email address is not allowed")).toBeVisible();
  await expect(link(eve, "Continue with Acme ID")).toBeVisible();
  await expect(eve.getByLabel("Password")).toHaveCount(0);
  await expectAccessible(eve);
  await link(eve, "Use another account").click();
  await expect(eve.getByPlaceholder("Enter any login")).toBeVisible();

  const sam = await newPerson("/settings");
  await link(sam, "Continue with Acme ID").click();
  await signInAtProvider(sam, "sam");
  await expect(region(sam, "You")).toContainText(/Sam Seller.*operator/);
  await expect(region(sam, "Password")).toContainText("turned off");
  const me = await (await sam.request.get("/api/v1/me?project=Sales")).json();
  expect(me.role).toBe("builder");

  await reins.api("DELETE", `/people/${me.userId}`);
  await page.reload();
  await section.getByText("Removed people").click();
  await button(section, "Allow again").click();
  await expect(section.getByText("Removed people")).toHaveCount(0);
  await button(section, "Turn off").click();
  await expect(page.getByText("Passwords and invitations work again.")).toBeVisible();
  await expectAccessible(page);
  await button(page.getByRole("dialog"), "Turn off").click();
  await expect(button(section, "Set up")).toBeVisible();
  await page.goto("/audit");
  await expect(page.getByText("joined by single sign-on as sam@example.com (+Sellers, +staff)")).toBeVisible();
});

test("an employee's address reaches a copied agent's tool, and only Finance approves", { tag: "@slow" }, async ({
  page,
  reins,
  issuer,
  newPerson,
  scenario,
}) => {
  const { name, backend } = await refunding(scenario, {
    confirmWhen: OVER_50,
    bindings: { employee: { user: "email" } },
    approvers: { group: "Finance", notRequester: true },
  });
  const expenses = await newProject(reins, "Expenses");
  await reins.api("POST", `/agents/${name}/copy`, { to: "Expenses", share: true });
  await expenses.publish(name);
  await expenses.api("PUT", `/agents/${name}/audience`, { audience: { kind: "groups", groups: ["staff"] } });
  await expenses.api("PUT", "/group-roles", { name: "Finance", role: "operator" });
  await reins.api("PUT", "/sso", { ...CLIENT, issuer, scopes: "openid email profile groups" });
  async function signedIn(login, path) {
    const person = await newPerson(path);
    await link(person, "Continue with single sign-on").click();
    await signInAtProvider(person, login);
    return person;
  }
  const paid = () => backend.requests.map(({ json }) => [json.employee, json.amount]);

  const sam = await signedIn("sam", "/");
  await link(sam, name).click();
  await sendMessage(sam, '[{"amount": 20, "employee": "fay@example.com"}]');
  await expect(sam.getByText("Done.")).toHaveCount(1);
  await sendMessage(sam, '[{"amount": 80}]');

  const fay = await signedIn("fay", "/approvals?project=Expenses");
  await expect(region(fay, "Approval request")).toContainText(/Sam Seller.*amount > 50/);
  await expect(region(fay, "Bound inputs")).toContainText("sam@example.com");
  expect(paid()).toEqual([["sam@example.com", 20]]);
  await button(fay, "Approve").click();
  await expect(sam.getByText("Done.")).toHaveCount(2);
  expect(paid().at(-1)).toEqual(["sam@example.com", 80]);

  await page.goto("/runs?project=Expenses&user=sam@example.com");
  await expect(page.getByRole("list", { name: "Users" })).toContainText(/Sam Seller.*2 runs/);
  expect((await reins.api("GET", "/runs")).items).toEqual([]);
});

test.describe("a real Gitea", () => {
  test.skip(!GITEA, "Skipped: set REINS_TEST_GITEA to Gitea's program, as .ci/services/gitea.sh does.");

  test("gives its teams roles, until someone leaves the team", { tag: "@slow" }, async ({
    reins,
    gitea,
    newPerson,
  }) => {
    await expect.poll(gitea.isReady, { timeout: 90_000 }).toBe(true);
    await gitea.api("POST", "/orgs", { username: "acme" });
    const team = await gitea.api("POST", "/orgs/acme/teams", {
      name: "support",
      permission: "read",
      units: ["repo.code"],
    });
    const membership = `/teams/${team.id}/members/${GITEA_USER.name}`;
    await gitea.api("PUT", membership);
    const application = { name: "Reins", redirect_uris: [callbackOf(reins)], confidential_client: true };
    const { client_id, client_secret } = await gitea.api("POST", "/user/applications/oauth2", application);
    await reins.api("PUT", "/sso", {
      name: "Gitea",
      issuer: gitea.url,
      clientId: client_id,
      clientSecret: client_secret,
      scopes: "openid email profile groups",
      allowedDomains: ["example.com"],
    });
    await reins.api("PUT", "/group-roles", { name: "acme:support", role: "operator" });

    const gina = await newPerson("/settings");
    await expect(gina.getByLabel("Password")).toBeVisible();
    await expectAccessible(gina);
    await link(gina, "Continue with Gitea").click();
    await gina.getByLabel("Username or Email Address").fill(GITEA_USER.name);
    await gina.getByLabel("Password", { exact: true }).fill(GITEA_USER.password);
    await button(gina, "Sign In").click();
    await button(gina, "Authorize Application").click();
    await expect(region(gina, "You")).toContainText(/gina.*operator/);
    const me = async () => (await gina.request.get("/api/v1/me")).json();
    const { userId, email } = await me();
    expect(email).toBe(GITEA_USER.email);

    await gitea.api("DELETE", membership);
    await gina.goto("/api/auth/sso/start?next=/api/health");
    await gina.waitForURL("/api/health");
    expect(await me()).toMatchObject({ userId, role: "member" });
  });
});
