import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, inject, onTestFinished, test } from "vitest";
import { CLIENT, foreignKey, startIdentityProvider } from "../support/identity-provider";
import { never } from "../support/loopback";
import { openRequest } from "../support/open-request";
import { ownServer, temporaryFolder } from "../support/own-server";
import { startReins } from "../support/reins";
import { sharedServer } from "../support/shared-server";

// Behind a proxy, so that each browser can have an address, and so a limit, of its own.
const { reins, scenario, stored } = sharedServer({ env: { REINS_PROXIES: "loopback" } });

const PASSWORD = "a long password";

let provider = null;
let browsers = 0;

const settings = (more = {}) => ({ issuer: provider.url, ...CLIENT, ...more });
const setUp = (more = {}) => reins.api("PUT", "/sso", settings(more));

beforeAll(async () => {
  provider = await startIdentityProvider();
  await reins.api("PUT", "/projects/Sales", {});
  await reins.api("PUT", "/group-roles?project=Sales", { name: "Sellers", role: "builder" });
  await reins.api("PUT", "/group-roles", { name: "support", role: "operator" });
  await owner();
});
afterAll(() => provider.stop());
beforeEach(async () => void (await setUp()));

/** A client that keeps its cookies. */
function browser(server = reins) {
  const jar = new Map();
  const address = `10.0.0.${++browsers}`;
  const cookie = () => [...jar].map((pair) => pair.join("=")).join("; ");
  async function send(method, path, body = undefined) {
    const response = await fetch(new URL(path, `${server.url}/api/v1/`), {
      method,
      headers: { origin: server.url, "content-type": "application/json", "x-forwarded-for": address, cookie: cookie() },
      body: JSON.stringify(body),
      redirect: "manual",
    });
    const cookies = response.headers.getSetCookie();
    for (const [, name, value] of cookies.map((line) => line.match(/^(.*?)=(.*?);/)))
      if (value) jar.set(name, value);
      else jar.delete(name);
    const location = response.headers.get("location");
    return { ...(await response.json().catch(() => ({}))), code: response.status, location, cookies };
  }
  const start = async (query = "") => (await send("GET", `/api/auth/sso/start${query}`)).location;
  return { send, start, cookie, me: (query = "") => send("GET", `me${query}`) };
}

/** Goes through a whole sign-in. `refusal` is what the sign-in page is told. */
async function signIn(claims, { at = provider, server = reins, ...options } = {}) {
  const person = browser(server);
  const { location, cookies } = await person.send("GET", at.approve(await person.start(), claims, options));
  const refusal = new URL(location, server.url).searchParams.get("sso");
  return { ...person, refusal, cookies, id: (await person.me()).userId };
}

const verified = (sub, more = {}) => ({ sub, name: sub, email: `${sub}@example.com`, email_verified: true, ...more });

async function owner() {
  const person = browser();
  await person.send("GET", reins.output().match(/\S+token=\S+/)[0]);
  return person;
}

const tokenOf = ({ link }) => new URL(link).hash.slice(1);

async function withPassword(name, role) {
  const person = browser();
  const token = tokenOf(await reins.api("POST", "/invitations", { role }));
  await person.send("POST", "/api/auth/join", { token, name, email: `${name}@example.com`, password: PASSWORD });
  return { ...person, id: (await person.me()).userId };
}

const signInWithPassword = (name) =>
  browser().send("POST", "/api/auth/sign-in/email", { email: `${name}@example.com`, password: PASSWORD });

async function tryOut(admin, tested, claims) {
  const { id, url } = await admin.send("POST", "sso/tests", tested);
  await admin.send("GET", provider.approve((await admin.send("GET", url)).location, claims));
  return { ...(await admin.send("GET", `sso/tests/${id}`)), id, url };
}

const auditOf = async (userId) =>
  (await reins.api("GET", `/audit?actorId=user:${userId}`)).items.map(({ action, details }) => [action, details]);

describe("settings", () => {
  test("the secret is write-only, sealed, and never sent to a new issuer", async () => {
    const other = await startIdentityProvider();
    onTestFinished(other.stop);
    const { text, body } = await reins.request("GET", "/sso");
    expect(body).toMatchObject({ redirectUrl: `${reins.url}/api/auth/sso/callback`, settings: { passwords: true } });
    expect(text + JSON.stringify(await setUp()) + (await stored())).not.toContain(CLIENT.clientSecret);

    await reins.api("PUT", "/sso", { ...body.settings, issuer: `${provider.url}/.well-known/openid-configuration` });
    expect((await signIn(verified("kept"))).refusal).toBeNull();
    for (const route of ["PUT /sso", "POST /sso/tests"]) {
      const refused = await reins.request(...route.split(" "), { ...body.settings, issuer: other.url });
      expect(refused.body.error.message).toBe("The issuer has changed, so enter the client secret again.");
    }
    expect(other.requests).toEqual([]);
  });

  test("a wrong issuer is not saved, and the error names the cause", async () => {
    const renamed = await startIdentityProvider({ issuer: "https://login.example.com" });
    const problemOf = async (issuer) => (await reins.request("PUT", "/sso", settings({ issuer }))).body.error.message;
    expect(await problemOf(`${provider.url}/typo`)).toMatch(/OpenID configuration of .*typo\. .* status 404\.$/);
    expect(await problemOf(renamed.url)).toContain("It calls itself https://login.example.com");
    renamed.stop();
    expect(await problemOf(renamed.url)).toContain("Could not read the OpenID configuration");
    expect(await problemOf("login.example.com")).toContain("Expected an address");
    expect((await reins.api("GET", "/sso")).settings.issuer).toBe(provider.url);
  });

  test("a test shows what someone would get, and changes nothing", async () => {
    const admin = await owner();
    const [people, saved] = [await reins.api("GET", "/people"), await reins.api("GET", "/sso")];
    const claims = verified("tess", { teams: ["sellers"] });
    const result = await tryOut(admin, settings({ groupsClaim: "teams" }), claims);
    expect(result).toMatchObject({
      status: "passed",
      claims,
      person: { account: "new", admin: false, roles: [{ project: "Sales", role: "builder" }] },
    });
    expect((await admin.me()).userId).toBe("owner");
    expect([await reins.api("GET", "/people"), await reins.api("GET", "/sso")]).toEqual([people, saved]);
    expect((await browser().send("GET", result.url)).location).toContain("sso=expired");
    expect((await reins.request("GET", `/sso/tests/${result.id}`)).status).toBe(404);

    expect((await tryOut(admin, settings({ clientSecret: "wrong" }), claims)).problem).toContain("invalid_client");
    expect((await tryOut(admin, settings(), { sub: "bare" })).warnings).toHaveLength(2);
    expect(await tryOut(admin, settings({ allowedDomains: ["other.test"] }), claims)).toMatchObject({
      status: "failed",
      claims,
    });
  });

  test("a person must test a change that could lock people out", async () => {
    await setUp({ adminGroups: ["it"] });
    const claims = verified("ida", { groups: ["it"] });
    const ida = await signIn(claims);
    const wanted = settings({ adminGroups: ["it"], passwords: false });
    const save = async (more) => (await ida.send("PUT", "sso", { ...wanted, ...more })).code;
    expect((await ida.send("PUT", "sso", wanted)).error.message).toContain("as someone who would be an admin");
    await tryOut(ida, wanted, claims);
    for (const mistake of [{ clientSecret: "typo" }, { adminGroups: ["ti"] }, { allowedDomains: ["exmaple.com"] }])
      expect(await save(mistake)).toBe(409);
    expect(await save({})).toBe(200);
    expect((await ida.me()).role).toBe("admin");
  });

  test("the roles of groups are listed across projects", async () => {
    expect((await reins.api("GET", "/group-roles")).items).toEqual([
      { name: "sellers", project: "Sales", role: "builder" },
      { name: "support", project: "Default", role: "operator" },
    ]);
  });
});

describe("the sign-in", () => {
  test("is finished only by the browser that began it, once, and leads only to Reins", async () => {
    const person = browser();
    const [first, second] = [await person.start("?next=/runs?status=failed"), await person.start("?next=@example.com")];
    const callback = provider.approve(first, verified("tabs"));
    const stranger = browser();
    await stranger.start();
    expect((await stranger.send("GET", callback)).location).toContain("sso=expired");
    expect((await person.send("GET", callback)).location).toBe(`${reins.url}/runs?status=failed`);
    expect((await person.send("GET", callback)).location).toContain("sso=expired");
    const { location, cookies } = await person.send("GET", provider.approve(second, verified("tabs")));
    expect(location).toBe(`${reins.url}/`);
    expect(cookies.find((line) => line.includes("session_token"))).toContain(`Max-Age=${12 * 3600};`);
  });

  test.for([
    ["another nonce", { nonce: "other" }],
    ["another audience", { aud: "other" }],
    ["another issuer", { iss: "https://login.example.com" }],
    ["an expiry in the past", { exp: 1 }],
    ["no sub", { sub: undefined }],
    ["an empty sub", { sub: "" }],
    ["a foreign signature", {}, () => ({ key: foreignKey() })],
    ["someone else's userinfo", {}, () => ({ userinfo: { sub: "other" } })],
    ["userinfo that fails", {}, () => ({ userinfo: { error: "server_error" } })],
  ])("fails with %s", async ([, claims, options]) => {
    expect(await signIn(verified("odd", claims), options?.())).toMatchObject({ refusal: "failed", id: undefined });
  });

  test("says so when the person cancels", async () => {
    const person = browser();
    const state = new URL(await person.start()).searchParams.get("state");
    const { location } = await person.send("GET", `/api/auth/sso/callback?error=access_denied&state=${state}`);
    expect(location).toContain("sso=denied");
  });

  test("may begin on one server and end on another", async ({ skip }) => {
    skip(inject("database") !== "postgresql", "Several servers need PostgreSQL.");
    const { REINS_DATABASE_URL, REINS_SECRET } = reins.settings;
    const second = await startReins({ env: { REINS_DATABASE_URL, REINS_SECRET } });
    onTestFinished(() => second.stop("SIGKILL"));
    const person = browser();
    const start = await person.start();
    // Behind a load balancer, both servers would have one address.
    const asked = start.replace(encodeURIComponent(reins.url), encodeURIComponent(second.url));
    await person.send("GET", provider.approve(asked, verified("roamer")));
    expect((await person.me()).name).toBe("roamer");
  });

  test("still works after the key is rotated", { tags: ["slow"] }, async () => {
    const server = await ownServer();
    await server.api("PUT", "/sso", settings());
    const { id } = await signIn(verified("rota"), { server });
    await server.stop();
    server.cli("rotate-key");
    await server.start();
    expect(await signIn(verified("rota"), { server })).toMatchObject({ id, refusal: null });
  });
});

describe("accounts", () => {
  test("someone without an email is known by issuer and sub, and has no role", async () => {
    const [first, again, other] = await Promise.all(["n-1", "n-1", "n-2"].map((sub) => signIn({ sub })));
    expect(again.id).toBe(first.id);
    expect(other.id).not.toBe(first.id);
    const me = await first.me();
    expect([me.role, me.email, me.groups]).toEqual(["member", undefined, []]);
    expect((await signIn(verified("n-1"))).id).toBe(first.id);
    expect((await first.me()).email).toBe("n-1@example.com");
    expect((await auditOf(first.id)).map(([action]) => action)).toEqual(["sso.update", "sso.join"]);
  });

  test("a later token without groups ends the access from groups, and its open streams", async () => {
    const { name: agent } = await scenario({ script: [never] });
    const gus = await signIn(verified("gus", { groups: ["Support", "SELLERS"] }));
    expect([(await gus.me()).role, (await gus.me("?project=Sales")).role]).toEqual(["operator", "builder"]);
    const run = await reins.api("POST", "/runs", { agent, input: "Go." });
    const stream = openRequest(`${reins.url}/api/v1/runs/${run.id}/events`, { cookie: gus.cookie() });
    expect((await stream.response).status).toBe(200);

    await signIn(verified("gus"));
    expect(await stream.ending).toBe("cut off");
    expect(await gus.me()).toMatchObject({ role: "member", groups: [] });
    expect((await auditOf(gus.id))[0]).toMatchObject(["sso.update", { remove: ["Support", "SELLERS"] }]);
    await reins.api("POST", `/runs/${run.id}/cancel`, {});
  });

  test.for([
    ["userinfo", "groups", {}, { groups: ["a"] }, ["a"]],
    ["the ID token before userinfo", "groups", { groups: [] }, { groups: ["a"] }, []],
    ["one text", "groups", { groups: "cn=a,ou=b" }, {}, ["cn=a,ou=b"]],
    ["a list with junk", "groups", { groups: ["a", "a", 1, null, "", "x\0", ["b"], {}] }, {}, ["a"]],
    ["a nested claim", "realm_access.roles", { realm_access: { roles: ["a"] } }, {}, ["a"]],
    ["a claim named by a URL", "https://example.com/g", { "https://example.com/g": ["a"] }, {}, ["a"]],
    ["no claim", "", { groups: ["a"] }, {}, []],
  ])("groups are read from %s", async ([, groupsClaim, claims, userinfo, groups]) => {
    await setUp({ groupsClaim });
    const person = await signIn({ sub: "shapes", name: "A\0B", ...claims }, { userinfo });
    expect(await person.me()).toMatchObject({ name: "A B", groups });
  });

  test("a group makes an admin for as long as they are in it, and leaves other admins alone", async () => {
    await setUp({ adminGroups: ["IT"] });
    const [ada, bob, cy] = await Promise.all(["ada", "bob", "cy"].map((sub) => signIn({ sub, groups: ["it"] })));
    const invitation = await ada.send("POST", "invitations", { role: "admin" });
    await reins.api("PUT", `/people/${cy.id}/role`, { role: "admin" });
    for (const sub of ["ada", "cy"]) await signIn({ sub });
    const roles = () => Promise.all([ada, bob, cy].map(async ({ me }) => (await me()).role));
    expect(await roles()).toEqual(["member", "admin", "admin"]);
    expect((await browser().send("POST", "/api/auth/invitation", { token: tokenOf(invitation) })).code).toBe(404);
    await setUp();
    expect(await roles()).toEqual(["member", "member", "admin"]);
  });

  test("allowed domains need a verified address, and apply to open sessions", async () => {
    const outsider = await signIn(verified("out", { email: "out@other.test" }));
    const insider = await signIn(verified("in"));
    await setUp({ allowedDomains: ["@Example.com"] });
    expect([(await outsider.me()).code, (await insider.me()).code]).toEqual([401, 200]);
    const refusalOf = async (claims, userinfo) => (await signIn(verified("dom", claims), { userinfo })).refusal;
    for (const email of ["d@notexample.com", "d@example.com.other.test", "d@sub.example.com"])
      expect(await refusalOf({ email })).toBe("domain");
    const unmarked = { email_verified: undefined };
    for (const claims of [{ email: undefined }, { email_verified: false }, { email_verified: "false" }, unmarked])
      expect(await refusalOf(claims)).toBe("unverified");
    expect(await refusalOf(unmarked, { email: "d@other.test", email_verified: true })).toBe("unverified");
    expect(await refusalOf(unmarked, { email: "dom@example.com", email_verified: true })).toBeNull();
    expect(await refusalOf({ email: "DOM@EXAMPLE.COM", email_verified: "true" })).toBeNull();

    await setUp({ allowedDomains: ["example.com"], trustEmails: true });
    expect([await refusalOf(unmarked), await refusalOf({ email_verified: false })]).toEqual([null, "unverified"]);
  });

  test("only a verified address links an account, whose password then ends", async () => {
    const pat = await withPassword("pat", "builder");
    const impostor = await signIn(verified("pat", { sub: "impostor", email_verified: false }));
    expect(await impostor.me()).toMatchObject({ role: "member" });
    expect((await impostor.me()).email).toBeUndefined();

    const isVerified = async () =>
      (await reins.api("GET", "/people")).items.find(({ id }) => id === pat.id).emailVerified;
    expect(await isVerified()).toBe(false);

    const linked = await signIn(verified("pat"));
    expect(await isVerified()).toBe(true);
    expect(await linked.me()).toMatchObject({ userId: pat.id, role: "builder" });
    expect([(await pat.me()).code, (await signInWithPassword("pat")).code]).toEqual([401, 401]);
    const again = await linked.send("PUT", "me/password", { email: "pat@example.com", password: PASSWORD });
    expect(again.error.message).toBe("This account signs in with single sign-on, so it has no password.");
    expect((await reins.request("POST", `/people/${pat.id}/reset-links`, {})).status).toBe(403);
    expect((await auditOf(pat.id))[0][0]).toBe("sso.link");

    const successor = await signIn(verified("pat", { sub: "the next pat" }));
    expect(await successor.me()).toMatchObject({ role: "member" });
  });

  test("the owner is never reached by the default address, or by one that is not marked as verified", async () => {
    await setUp({ trustEmails: true });
    const roleOf = async (sub, claims) => (await (await signIn({ sub, ...claims })).me()).role;
    expect(await roleOf("o-1", { email: "owner@reins.local", email_verified: true })).toBe("member");
    await (await owner()).send("PUT", "me/password", { email: "boss@example.com", password: PASSWORD });
    expect(await roleOf("o-2", { email: "boss@example.com", email_verified: false })).toBe("member");
    expect(await roleOf("o-3", { email: "boss@example.com" })).toBe("member");
    expect((await signIn(verified("boss"))).id).toBe("owner");
  });

  test("a removed person stays out until an admin allows them again", async () => {
    const claims = verified("rex", { groups: ["support"] });
    const rex = await signIn(claims);
    await reins.api("DELETE", `/people/${rex.id}`);
    expect([(await rex.me()).code, (await signIn(claims)).refusal]).toEqual([401, "removed"]);
    const { items } = await reins.api("GET", "/sso/removed-people");
    expect(items).toMatchObject([{ name: "rex", email: "rex@example.com" }]);
    await reins.api("DELETE", `/sso/removed-people/${items[0].id}`);
    expect((await (await signIn(claims)).me()).role).toBe("operator");
  });
});

describe("changes of course", () => {
  test("a restore gives back no access that was taken away since", { tags: ["slow"] }, async () => {
    const server = await ownServer();
    await server.api("PUT", "/sso", settings());
    const [stays, leaves] = [await signIn({ sub: "stays" }, { server }), await signIn({ sub: "leaves" }, { server })];
    const backup = join(temporaryFolder(), "backup.tar.gz");
    server.cli("backup", backup);
    await server.api("DELETE", `/people/${leaves.id}`);
    await server.api("PUT", "/sso", settings({ passwords: false }));
    await server.stop();
    server.cli("restore", backup);
    await server.start();
    expect((await server.api("GET", "/sso")).settings.passwords).toBe(false);
    expect((await signIn({ sub: "stays" }, { server })).id).toBe(stays.id);
    expect((await signIn({ sub: "leaves" }, { server })).refusal).toBe("removed");
  });

  test("without passwords, only single sign-on and the owner's link get in", async () => {
    const [pia, before, sam] = [await withPassword("pia", "builder"), await owner(), await signIn(verified("sam"))];
    const links = [
      await reins.api("POST", "/invitations", { role: "chat" }),
      await reins.api("POST", `/people/${pia.id}/reset-links`, {}),
    ];
    await setUp({ passwords: false });
    const sessions = [pia, before, sam, await owner()].map(async ({ me }) => (await me()).code);
    expect(await Promise.all(sessions)).toEqual([401, 200, 200, 200]);

    const form = { name: "x", email: "x@example.com", password: PASSWORD };
    const refusals = await Promise.all([
      signInWithPassword("pia"),
      signInWithPassword("nobody"),
      ...links.map((link) => browser().send("POST", "/api/auth/invitation", { token: tokenOf(link) })),
      ...links.map((link) => browser().send("POST", "/api/auth/join", { token: tokenOf(link), ...form })),
      before.send("POST", "invitations", { role: "chat" }),
      before.send("POST", `people/${pia.id}/reset-links`, {}),
      before.send("PUT", "me/password", { email: form.email, password: PASSWORD }),
    ]);
    for (const { code, message, error } of refusals)
      expect([code, message ?? error.message]).toEqual([403, expect.stringContaining("are turned off")]);

    await setUp();
    expect((await signInWithPassword("pia")).code).toBe(200);
  });

  test("a new issuer ends the old one's sessions and groups, and inherits no account by sub", async () => {
    const at = await startIdentityProvider({ token_endpoint_auth_methods_supported: ["client_secret_basic"] });
    onTestFinished(at.stop);
    const mia = await signIn(verified("mia", { groups: ["support"] }));
    const late = browser();
    const callback = provider.approve(await late.start(), verified("late"));
    await setUp({ issuer: at.url });
    expect((await mia.me()).code).toBe(401);
    const people = (await reins.api("GET", "/people")).items;
    expect(people.find(({ id }) => id === mia.id)).toMatchObject({ role: "member", ssoGroups: [] });
    expect((await late.send("GET", callback)).location).toContain("sso=expired");
    expect((await signIn({ sub: "mia" }, { at })).id).not.toBe(mia.id);
    expect((await signIn(verified("mia", { sub: "00u1" }), { at })).id).toBe(mia.id);
    expect(at.requests.find(({ url }) => url === "/token").headers.authorization).toMatch(/^Basic /);
  });

  test("turning it off ends what the provider vouched for, and keeps the accounts", async () => {
    await setUp({ adminGroups: ["it"], passwords: false });
    const tom = await signIn(verified("tom", { groups: ["it", "support"] }));
    const { consequences } = await tom.send("GET", "sso/deletion");
    expect(consequences.join(" ")).toMatch(/from 1 admin .* You are signed out too.* Passwords and invitations work/);
    expect((await tom.send("DELETE", "sso")).code).toBe(200);
    expect([(await tom.me()).code, await browser().start()]).toEqual([401, expect.stringContaining("sso=off")]);

    const token = tokenOf(await reins.api("POST", `/people/${tom.id}/reset-links`, {}));
    await tom.send("POST", "/api/auth/join", { token, password: PASSWORD });
    expect(await tom.me()).toMatchObject({ userId: tom.id, role: "member", groups: [] });
    await setUp();
    expect((await signIn({ sub: "tom" })).id).toBe(tom.id);
    const { items } = await reins.api("GET", "/audit?action=sso&limit=1000");
    expect(items.map(({ action }) => action)).toEqual(expect.arrayContaining(["sso.save", "sso.remove"]));
  });
});
