import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chatLinkSchema } from "../../lib/core/definitions/chat-link";
import { command } from "../support/command";
import { ownServer } from "../support/own-server";
import { newPerson, newProject, withKey } from "../support/projects";
import { answer, startModel } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();

const MODEL = { provider: "openai-compatible", baseUrl: "http://127.0.0.1:9/v1", model: "m" };
const fixed = { description: "Replies.", inputSchema: { type: "object" }, action: { kind: "fixed", reply: "Hi" } };
const schedule = { kind: "schedule", cron: "0 9 29 2 *", message: "Report.", timeZone: "Europe/Berlin" };
const AGENT = "kind: agent\nname: Shop\nrole: Sell.\nmodel: M\ntags: {any: [shop]}\n";

const oneFile = (text) => [{ path: "in.yaml", text }];
const channels = (fields) => `---\nkind: channels\nagent: Shop\n${fields}\n`;
const subjectsOf = ({ changes }) => changes.map(({ change, subject }) => `${change} ${subject}`);

let projects = 0;

/** A new project, by default with the model M. */
async function project({ name = `Team ${++projects}`, model = MODEL, server = reins } = {}) {
  const { api, request } = await newProject(server, name);
  const within = (path) => `${path}?${new URLSearchParams({ project: name })}`;
  if (model) await api("PUT", "/models/M", model);
  return {
    name,
    api,
    request,
    within,
    exported: async (more = {}) => (await api("POST", "/exports", { oneFile: true, ...more })).files[0].text,
    apply: (text, more = {}) => api("POST", "/apply", { files: oneFile(text), ...more }),
    preview: (text, more = {}) => api("POST", "/previews/apply", { files: oneFile(text), ...more }),
    refusalOf: async (text, more = {}) =>
      (await request("POST", "/apply", { files: oneFile(text), ...more })).body.error.message,
    names: async (path) => (await api("GET", path)).items.map(({ name }) => name),
    addresses: async () => [
      (await api("GET", "/agents/Shop/triggers/orders")).state.address,
      (await api("GET", "/agents/Shop/chat-link")).url,
    ],
  };
}

/** A project with the agent Shop, which has a tool and every kind of channel. */
async function shop(options = {}) {
  const created = await project(options);
  const { api } = created;
  await api("PUT", "/tools/price", { ...fixed, tags: ["shop"] });
  await created.apply(AGENT);
  await api("PUT", "/agents/Shop/triggers/orders", { kind: "webhook", template: "Order {{body.id}}" });
  await api("PUT", "/agents/Shop/triggers/daily", schedule);
  await api("PUT", "/agents/Shop/chat-link", { origins: ["https://shop.example"], messagesPerDay: 7 });
  await api("PUT", "/agents/Shop/audience", { audience: { kind: "groups", groups: ["Sales"] } });
  return created;
}

describe("channels in files", () => {
  test("they travel without their addresses, and an apply keeps the addresses that there are", async () => {
    const [staging, production] = [await shop(), await project()];
    const text = await staging.exported();
    const secrets = (await staging.addresses()).map((address) => address.split("/").at(-1));
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
    expect((await staging.apply(text, { prune: true })).changes).toEqual([]);
    expect(await staging.exported({ channels: false })).not.toContain("kind: channels");

    const report = await production.apply(text);
    expect(report.newAddresses).toEqual([
      { subject: 'trigger "orders" of "Shop"', page: reins.url + production.within("/agents/Shop/triggers") },
      { subject: 'chat link of "Shop"', page: reins.url + production.within("/agents/Shop/chat") },
    ]);
    expect(await production.exported()).toBe(text);
    const { settings } = await production.api("GET", "/agents/Shop/chat-link");
    expect(settings).toEqual(chatLinkSchema.parse({ origins: ["https://shop.example"], messagesPerDay: 7 }));
    expect((await production.api("GET", "/agents/Shop/audience")).audience.groups).toEqual(["Sales"]);
    const addresses = await production.addresses();
    for (const secret of addresses.map((address) => address.split("/").at(-1))) {
      expect(secrets).not.toContain(secret);
      expect(JSON.stringify(report)).not.toContain(secret);
    }

    const edited = text.replace("Order {{", "Sale {{").replace("PerDay: 7", "PerDay: 8").replace("Sell.", "Sell more.");
    expect(await production.apply(edited)).toMatchObject({ changes: { length: 3 }, newAddresses: [], warnings: [] });
    expect(await production.exported()).toBe(edited);
    expect(await production.addresses()).toEqual(addresses);

    await production.api("PUT", "/tools/price", { ...fixed, description: `See ${addresses.join(" and ")}` });
    expect(await production.exported()).toMatch(/hooks\/\w+\/<secret withheld> and \S+\/c\/<secret withheld>/);
  });

  test("what the files say nothing of stays, even with prune", async () => {
    const { apply, preview, exported, names, api, refusalOf } = await shop();
    const [before, silent] = [await exported(), await exported({ channels: false })];
    expect((await apply(silent, { prune: true })).changes).toEqual([]);
    expect(await apply(silent + channels("triggers: []"))).toMatchObject({
      changes: [],
      notes: [expect.stringContaining('"daily" of "Shop" is not in the files'), expect.any(String)],
    });
    expect(await refusalOf(channels("triggers: []"), { prune: true })).toContain('would be no agent named "Shop"');
    expect(await exported()).toBe(before);

    expect(subjectsOf(await preview(AGENT.replace("Shop", "Other"), { prune: true }))).toEqual(
      expect.arrayContaining(['delete chat link of "Shop"', 'delete trigger "daily" of "Shop"']),
    );
    const onlyOrders = channels("triggers: [{name: orders, kind: webhook, template: 'Order {{body.id}}'}]");
    expect(subjectsOf(await apply(silent + onlyOrders, { prune: true }))).toEqual(['delete trigger "daily" of "Shop"']);
    expect(await names("/agents/Shop/triggers")).toEqual(["orders"]);
    expect(subjectsOf(await apply(channels("chat: false")))).toEqual(['delete chat link of "Shop"']);
    expect((await apply(channels("chat: false"))).changes).toEqual([]);
    expect((await api("GET", "/agents/Shop/chat-link")).url).toBeUndefined();
    expect((await api("GET", "/agents/Shop/audience")).audience.kind).toBe("groups");
  });

  test("the preview says what would be opened, widened or started", async () => {
    const { apply, preview, exported } = await shop();
    const warningsOf = async (text, more = {}) => (await preview(text, more)).warnings;
    const opened = [
      'Widens the audience of "Shop" to the group "Sales".',
      'Opens a public chat link to "Shop", for anyone who has its address.',
      expect.stringMatching(/^Starts the schedule "daily" of "Shop": At 09:00.*\(Europe\/Berlin\)\.$/),
      'Opens the webhook "orders" of "Shop", for anyone who has its address.',
    ];
    const unpublished = (await (await project()).preview(await exported())).warnings;
    expect(unpublished).toEqual(opened.map(() => expect.stringMatching(/takes effect once it is published\.$/)));
    // The files say nothing of the channels, but they begin to work with the first version.
    expect((await apply(AGENT, { publish: true })).warnings).toEqual(opened);

    const audiences = {
      "{kind: everyone}": ['Widens the audience of "Shop" to everyone who can sign in.'],
      "{kind: project}": ['Widens the audience of "Shop" to everyone in its project.'],
      "{kind: groups, groups: [sales, HR]}": ['Widens the audience of "Shop" to the group "HR".'],
      "{kind: groups, groups: [SALES]}": [],
    };
    for (const [audience, warnings] of Object.entries(audiences))
      expect(await warningsOf(channels(`audience: ${audience}`))).toEqual(warnings);
    const daily = (paused) => channels(`triggers: [${JSON.stringify({ name: "daily", ...schedule, paused })}]`);
    expect((await apply(daily(true))).warnings).toEqual([]);
    expect(await warningsOf(daily(false))).toEqual([opened[2]]);
  });

  test("a signing secret neither travels nor is replaced, and dropping the sign-in is pointed out", async () => {
    const { api, apply, preview, exported } = await shop();
    const signedIn = channels("chat: {signInRequired: true}");
    expect((await apply(signedIn)).notes).toEqual([expect.stringContaining("until you make a signing secret")]);
    const { secret } = await api("POST", "/agents/Shop/chat-link/secret", {});
    await api("PUT", "/tools/price", { ...fixed, description: `Sign with ${secret}` });
    expect(await exported()).toMatch(/^(?=.*Sign with <secret withheld>)(?=.*signInRequired: true)/s);
    expect((await preview(channels("chat: {}"))).warnings).toEqual([expect.stringContaining("for anyone who has")]);

    const hasSecret = async () => (await api("GET", "/agents/Shop/chat-link")).hasSigningSecret;
    expect(await apply(signedIn.replace("true", "true, runsAtOnce: 2"))).toMatchObject({ notes: [], warnings: [] });
    expect(await hasSecret()).toBe(true);
    await apply(channels("chat: false"));
    await apply(signedIn);
    expect(await hasSecret()).toBe(false);
  });

  test("a mistake is named with its line", async () => {
    const { refusalOf, names } = await project();
    const hooks = Array.from({ length: 101 }, (_, i) => `{name: h${i}, kind: webhook}`);
    const errors = {
      "triggers:\n  - {name: a, kind: schedule, cron: never, message: Hi}": 'in.yaml:10: "never" is not a cron',
      "triggers:\n  - {name: a, kind: webhook, timeZone: Mars}": "in.yaml:10: triggers.0.timeZone: Not a time zone",
      "triggers:\n  - {name: a, kind: webhook, secret: mine}": 'There is no field "secret"',
      "triggers: [{name: a, kind: webhook}, {name: a, kind: webhook}]": 'There is a second trigger "a"',
      [`triggers: [${hooks}]`]: "at most 100 triggers",
      "chat:\n  origins: [shop.example]": "in.yaml:10: chat.origins.0: Expected a site's address",
      "chat: {token: mine}": 'There is no field "token"',
      "chat:": "in.yaml:9: chat: Expected the link's settings, or false",
      "audience: {kind: groups, groups: []}": "in.yaml:9: audience.groups",
    };
    for (const [fields, message] of Object.entries(errors))
      expect(await refusalOf(AGENT + channels(fields))).toContain(message);
    expect(await names("/agents")).toEqual([]);
  });
});

describe("publishing with an apply", () => {
  const table = (cell) =>
    `---\nkind: tool\nname: stock\ndescription: Stock.\ntags: [stock]\ninputSchema: {type: object}\naction: {kind: table, file: f, columns: [{name: n, type: number}]}\nrows: [[${cell}]]\n`;
  const ask =
    "---\nkind: tool\nname: ask\ndescription: Asks.\ntags: [shop]\ninputSchema: {type: object}\naction: {kind: agent, agent: Stock}\n";
  const agent = (name, tag) => `---\nkind: agent\nname: ${name}\nrole: Hi.\nmodel: M\ntags: {any: [${tag}]}\n`;
  const files = (cell) => agent("Shop", "shop") + agent("Stock", "stock") + agent("Idle", "x") + ask + table(cell);
  const published = (report) => subjectsOf(report).filter((subject) => subject.startsWith("publish"));

  test("only the files' agents that changed get a version, which is exactly their draft", async () => {
    const { api, apply, preview } = await project();
    await apply(agent("Outsider", "stock"));
    const previewed = await preview(files(1), { publish: true });
    expect(published(previewed)).toEqual(
      ["Shop", "Stock", "Idle"].map((name) => `publish agent "${name}" as version 1`),
    );
    await apply(files(1), { publish: true, digest: previewed.digest, note: "First" });
    expect(await api("GET", "/agents/Shop/versions")).toMatchObject({ changed: false, items: [{ note: "First" }] });
    expect((await api("GET", "/agents/Outsider/versions")).published).toBeNull();
    expect((await apply(files(1), { publish: true })).changes).toEqual([]);

    await apply(files(2));
    expect(subjectsOf(await preview(files(1), { publish: true }))).toEqual(['update tool "stock"']);
    expect((await apply(files(2), { publish: true })).changes).toEqual([
      { change: "publish", subject: 'agent "Shop" as version 2', diff: '~tool "stock": action.table' },
      { change: "publish", subject: 'agent "Stock" as version 2', diff: '~tool "stock": action.table' },
    ]);
    const { items } = await api("GET", "/audit?action=versions.publish");
    expect(
      items
        .slice(0, 5)
        .map(({ details }) => `${details.name} ${details.version}`)
        .sort(),
    ).toEqual(["Idle 1", "Shop 1", "Shop 2", "Stock 1", "Stock 2"]);
  });

  test("nothing is published if the files are refused, or if the preview did not show it", async () => {
    const { api, preview, refusalOf, names } = await project();
    expect(await refusalOf(files("x"), { publish: true })).toContain('The column "n"');
    await api("PUT", "/tools/extra", { ...fixed, tags: ["shop"] });
    const { digest, changes } = await preview(AGENT, { publish: true });
    expect(changes.at(-1).diff).toBe('+agent "Shop"\n+tool "extra"');
    await api("PUT", "/tools/extra", { ...fixed, tags: ["shop"], description: "Edited since." });
    expect(await refusalOf(AGENT, { publish: true, digest })).toContain("changed on the server meanwhile");
    expect(await names("/agents")).toEqual([]);
  });

  test("it warns of a bound input that a channel in the same files cannot fill", async () => {
    const { api, apply } = await project();
    const inputSchema = { type: "object", properties: { who: { type: "string" } } };
    await api("PUT", "/tools/mine", { ...fixed, tags: ["shop"], inputSchema, bindings: { who: { user: "id" } } });
    const { unfilled } = await apply(AGENT + channels("triggers: [{name: a, kind: webhook}]"), { publish: true });
    expect(unfilled).toEqual([expect.stringMatching(/^Shop: mine needs the user's id.*the webhook a/)]);
  });

  test("the same apply at the same time makes one version and one address", async () => {
    const { api, request, names } = await project();
    const body = { files: oneFile(AGENT + channels("chat: {}\ntriggers: [{name: a, kind: webhook}]")), publish: true };
    const replies = await Promise.all([1, 2, 3].map(() => request("POST", "/apply", body)));
    expect(replies.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
    expect(replies.filter(({ body }) => body.newAddresses?.length)).toHaveLength(1);
    expect((await api("GET", "/agents/Shop/versions")).items).toHaveLength(1);
    expect(await names("/agents/Shop/triggers")).toEqual(["a"]);
  });
});

describe("the command line", () => {
  test("staging reaches production, whose webhook then runs the new version", async ({ onTestFinished }) => {
    const model = await startModel([answer("Sold.")]);
    onTestFinished(model.stop);
    const staging = await shop();
    const production = await project({ name: "本番 & co", model: { ...MODEL, baseUrl: `${model.url}/v1` } });
    const { stdout } = await command(reins, ["export"], { env: { REINS_PROJECT: staging.name } });
    const input = stdout.replace("wait: false", "wait: true").replace("protocol: command", "protocol: native");
    const applied = await command(reins, ["apply", "-", "--project", production.name, "--publish"], {
      input,
      env: { REINS_PROJECT: staging.name },
    });
    expect(applied).toMatchObject({ code: 0, stdout: expect.stringContaining('published agent "Shop" as version 1') });
    expect(applied.stderr).toContain('! Opens a public chat link to "Shop"');
    expect(applied.stderr).toContain(`at ${reins.url}${production.within("/agents/Shop/triggers")}\n`);
    const [address] = await production.addresses();
    const response = await fetch(address, { method: "POST", body: '{"id":1}' });
    expect(await response.json()).toMatchObject({ output: "Sold." });
    expect((await staging.api("GET", "/agents/Shop/versions")).published).toBeNull();
  });

  test("staging reaches another installation, in the project of its key", { tags: ["slow"] }, async () => {
    const [staging, server] = [await shop(), await ownServer()];
    const production = await project({ server });
    const { key } = await production.api("POST", "/keys", { name: "deploy", role: "builder" });
    const env = { REINS_URL: server.url, REINS_API_KEY: key };
    const { stdout: input } = await command(reins, ["export", "--project", staging.name]);
    expect((await command(reins, ["apply", "-", "--publish"], { input, env })).code).toBe(0);
    expect(await production.exported()).toBe(input);
    expect((await production.api("GET", "/agents/Shop/versions")).published).toBe(1);
    expect((await command(reins, ["apply", "-", "--publish", "--check"], { input, env })).code).toBe(0);
    expect((await command(reins, ["apply", "-", "--project", "Default"], { input, env })).code).toBe(3);
    // An export that fails pipes nothing in.
    expect((await command(reins, ["apply", "-", "--publish", "--prune"], { env })).code).toBe(2);
  });

  test("links open in the project, and a wrong project is refused", { tags: ["slow"] }, async ({ onTestFinished }) => {
    const model = await startModel([answer("No.")]);
    onTestFinished(model.stop);
    const { name, api, within } = await shop({ model: { ...MODEL, baseUrl: `${model.url}/v1` } });
    await api("PUT", "/agents/Shop", { role: "Hi", model: "M", tags: {}, protocol: "native" });
    await api("PUT", "/agents/Shop/tests/one", { input: "Hi", expect: { answerHas: ["Yes"] } });
    const { key } = await api("POST", "/keys", { name: "ci", role: "builder" });
    const { stdout } = await command(reins, ["test"], { env: { REINS_API_KEY: key } });
    expect(stdout.replace(/runs\/\w+/, "runs/ID")).toContain(`${reins.url}${within("/runs/ID")}\n`);

    await command(reins, ["export", "folder", "--project", name]);
    expect(readdirSync(join(reins.folder, "folder/channels"))).toEqual(["Shop.yaml"]);
    for (const [wrong, message] of [
      ["Nowhere", 'no project named "Nowhere"'],
      ["", "--project is empty"],
    ])
      expect(await command(reins, ["run", "Shop", "Hi", "--project", wrong])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      });
  });
});

describe("copying an agent to another project", () => {
  const copy = (from, to, more = {}) => from.request("POST", "/agents/Shop/copy", { to: to.name, ...more });
  const preview = (from, to, more = {}) => from.api("POST", "/previews/copy", { name: "Shop", to: to.name, ...more });

  test("it brings what the agent needs, shares only when asked, and switches nothing on", async () => {
    const [from, to] = [await shop(), await project({ model: null })];
    const auth = { type: "bearer", token: "crm-token-0123456789" };
    await from.api("PUT", "/connections/CRM", { kind: "http", baseUrl: "http://127.0.0.1:9", auth });
    const content = Buffer.from("item,price\nlamp,4.5\n").toString("base64");
    const table = await from.api("POST", "/tables", { file: "prices.csv", content });
    await from.api("PUT", "/tools/stock", { description: "Stock.", tags: ["inner"], ...table });
    const http = { kind: "http", connection: "CRM", method: "GET", path: "/" };
    await from.api("PUT", "/tools/find", { ...fixed, tags: ["inner"], action: http });
    await from.api("PUT", "/agents/Inner", { role: "Hi", model: "M", tags: { any: ["inner"] } });
    await from.api("PUT", "/tools/ask", { ...fixed, tags: ["shop"], action: { kind: "agent", agent: "Inner" } });
    await from.api("PUT", "/tools/unrelated", fixed);
    await from.api("PUT", "/agents/Inner/tests/one", { input: "Hi" });
    await from.api("PUT", "/agents/Shop/questions", { items: [{ text: "Cost?", expected: "price" }] });
    await from.api("POST", "/agents/Shop/versions", {});

    const { missing, mayShare, digest, ...rest } = await preview(from, to);
    expect(missing).toEqual([
      { kind: "model", name: "M" },
      { kind: "connection", name: "CRM" },
    ]);
    expect({ mayShare, ...rest }).toMatchObject({ mayShare: true, clashes: [], gains: [], problems: [] });
    expect((await copy(from, to)).body.error.message).toContain('lacks the model "M" and the connection "CRM"');
    expect([await to.names("/agents"), await to.names("/connections")]).toEqual([[], []]);

    expect((await copy(from, to, { share: true, digest })).status).toBe(200);
    expect(await to.exported({ channels: false })).toBe(await from.exported({ channels: false, agents: ["Shop"] }));
    expect((await to.api("POST", "/tools/stock/try", { body: {} })).content).toContain("lamp");
    expect((await from.api("GET", "/connections/CRM/sharing")).projects).toEqual([to.name]);
    expect(await to.api("GET", "/agents/Shop/triggers")).toMatchObject({ items: [{ paused: true }, { paused: true }] });
    const [[theirs, link], [ours]] = [await to.addresses(), await from.addresses()];
    expect([theirs === ours, link]).toEqual([false, undefined]);
    expect((await to.api("GET", "/agents/Shop/audience")).audience).toEqual({ kind: "project" });
    expect((await to.api("GET", "/agents/Shop/versions")).published).toBeNull();
    const latest = async (where, action) => (await where.api("GET", `/audit?action=${action}`)).items[0].details;
    expect(await latest(from, "transfer.copy")).toMatchObject({ name: "Shop", to: to.name });
    expect((await latest(to, "transfer.apply")).created).toContain('agent "Inner"');
    expect((await reins.api("GET", "/audit?action=connections.share")).items[0].details.projects).toEqual([to.name]);

    await to.api("PUT", "/agents/Shop/triggers/daily", schedule);
    expect((await copy(from, to, { onClash: "replace" })).body).toMatchObject({ changes: [], missing: [] });
  });

  test("a clash needs a choice, and the preview says who gains tools", async () => {
    const [from, to] = [await shop(), await project()];
    await from.api("PUT", "/tools/refund", { ...fixed, tags: ["shop", "money"] });
    await to.api("PUT", "/tools/price", { ...fixed, description: "Theirs.", tags: ["shop", "money"] });
    await to.api("PUT", "/tools/wipe", { ...fixed, tags: ["SHOP"] });
    await to.api("PUT", "/agents/Finance", { role: "Hi", model: "M", tags: { any: ["money"] } });
    const report = await preview(from, to);
    expect(report).toMatchObject({
      clashes: ['tool "price"'],
      gains: [
        { agent: "Finance", tools: ["refund"] },
        { agent: "Shop", tools: ["wipe"] },
      ],
      notes: expect.arrayContaining([
        'That project has a model of its own named "M", which the copy uses.',
        'Replacing the tool "price" changes the draft of "Finance" there.',
      ]),
    });
    expect(await copy(from, to)).toMatchObject({ status: 409, text: expect.stringContaining("onClash") });
    expect(await to.names("/agents")).toEqual(["Finance"]);

    await copy(from, to, { onClash: "keep" });
    expect(await to.names("/agents")).toEqual(["Finance", "Shop"]);
    expect((await to.api("GET", "/tools/price")).description).toBe("Theirs.");
    const stale = await copy(from, to, { onClash: "replace", digest: report.digest });
    expect(stale.body.error.code).toBe("edited_elsewhere");
    expect(subjectsOf((await copy(from, to, { onClash: "replace" })).body)).toEqual(['update tool "price"']);
    expect((await to.api("GET", "/tools/price")).description).toBe("Replies.");
  });

  test("a secret that was typed into a tool stops the copy, and nothing is shared", async () => {
    const [from, to] = [await shop(), await project({ model: null })];
    const action = { kind: "code", code: 'const apiKey = "in-the-code";\nreturn 1;' };
    await from.api("PUT", "/tools/signs", { ...fixed, tags: ["shop"], action });
    const report = await preview(from, to);
    expect(report.problems).toEqual([expect.stringMatching(/^signs: action.code holds <secret withheld>/)]);
    expect(JSON.stringify(report)).not.toContain("in-the-code");
    expect((await copy(from, to, { share: true })).status).toBe(400);
    expect([await to.names("/tools"), await to.names("/models")]).toEqual([[], []]);
  });

  test("the caller must be a builder in both projects, and an admin to share", async () => {
    const [from, to] = [await shop(), await project({ model: null })];
    const { id, ...bo } = await newPerson(reins, from, "builder", "bo");
    const asBo = async (path, body) => (await bo.in(from.name).request("POST", path, { name: "Shop", ...body })).body;

    await to.api("PUT", `/people/${id}/role`, { role: "operator" });
    for (const path of ["/previews/copy", "/agents/Shop/copy"])
      for (const name of [to.name, "Nowhere"])
        expect((await asBo(path, { to: name })).error).toEqual({
          code: "forbidden",
          message: `This needs the builder role in the project "${name}".`,
        });
    const { key } = await from.api("POST", "/keys", { name: "admin", role: "admin" });
    expect((await copy(withKey(reins, key), to)).status).toBe(403);
    expect([(await copy(from, from)).status, (await copy(from, { name: "Nowhere" })).status]).toEqual([400, 404]);

    await to.api("PUT", `/people/${id}/role`, { role: "builder" });
    expect(await asBo("/previews/copy", { to: to.name })).toMatchObject({ mayShare: false, missing: [{ name: "M" }] });
    expect((await asBo("/agents/Shop/copy", { to: to.name, share: true })).error.message).toContain("admin role");
    await to.api("PUT", "/models/M", MODEL);
    expect(subjectsOf(await asBo("/agents/Shop/copy", { to: to.name }))).toContain('create agent "Shop"');
    await from.api("PUT", `/people/${id}/role`, { role: "operator" });
    expect((await asBo("/previews/copy", { to: to.name })).error.code).toBe("forbidden");
  });
});
