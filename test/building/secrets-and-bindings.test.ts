import { expect, onTestFinished, test } from "vitest";
import { query } from "../support/postgres";
import { inputs } from "../support/scenario";
import { sharedServer } from "../support/shared-server";
import { NO_POSTGRES, POSTGRES_URL } from "../support/tool-sources";

const { reins, scenario } = sharedServer();

const text = { type: "string" };
const echo = ({ url, headers }) => ({ url, headers });
const edited = async (path, patch) => reins.request("PUT", path, { ...(await reins.api("GET", path)), ...patch });

test("extra keys are kept by their position in the request, removed by a list, and go when authentication is turned off", async () => {
  const moreKeys = [
    { in: "header", name: "k", key: "one" },
    { in: "cookie", name: "k", key: "two" },
  ];
  const s = await scenario({ connection: { auth: { type: "bearer", token: "t" }, moreKeys }, tools: { ping: {} } });
  const path = `/connections/${s.name}`;
  const sent = async () => (await s.try("ping")) && s.backend.requests.at(-1).headers;
  await edited(path, {});
  expect(await sent()).toMatchObject({ k: "one", cookie: "k=two" });
  await edited(path, { moreKeys: [{ in: "cookie", name: "k" }] });
  expect(await sent()).not.toHaveProperty("k");
  await edited(path, { auth: { type: "none" }, moreKeys: undefined });
  expect(await sent()).not.toHaveProperty("cookie");
});

test("a named secret fills the address and bound inputs, never a model's braces, and stays with its origin", async () => {
  const s = await scenario({
    backend: echo,
    tools: {
      find: { path: "/{id}", inputSchema: inputs({ id: text, pin: text }), bindings: { pin: { secret: "pin" } } },
    },
  });
  const path = `/connections/${s.name}`;
  await edited(path, { baseUrl: `${s.backend.url}/s/{hook}`, secrets: [{ name: "hook", value: "ab:1" }] });
  expect((await s.try("find", { id: "7" })).content).toContain('no secret named "pin"');
  await reins.api("POST", `${path}/secrets`, { secret: "pin", value: "x&y" });
  expect(await reins.api("POST", `${path}/secrets`, { secret: "pin", value: "other" })).toEqual({ secret: "pin_2" });
  await edited(path, { secrets: undefined });

  expect(JSON.stringify(await s.try("find", { id: "{hook}" }))).not.toMatch(/ab:1|x%26y/);
  expect(s.backend.requests.map(({ url }) => url)).toEqual(["/s/ab:1/%7Bhook%7D?pin=x%26y"]);
  expect((await edited(path, { baseUrl: "http://localhost:9" })).body.secrets[0]).toEqual({
    name: "hook",
    hasSecret: false,
  });
  const code = await edited("/tools/find", { action: { kind: "code", code: "return input.pin" } });
  expect(code.body.error.message).toContain("only an API call");
});

test.each(["2024#Winter", "2024/Winter", "2024?Winter", "W#i/n?t@er"])(
  "the password %s is moved out of a database's address",
  async (password) => {
    const baseUrl = `postgresql://app:${password}@localhost:5432/shop?application_name=a@b`;
    expect(await reins.api("PUT", "/connections/db", { kind: "postgres", baseUrl })).toMatchObject({
      baseUrl: "postgresql://localhost:5432/shop?application_name=a@b",
      auth: { type: "basic", username: "app" },
      hasSecret: true,
    });
  },
);

test("PostgreSQL takes such a password", async ({ skip }) => {
  skip(!POSTGRES_URL, NO_POSTGRES);
  const role = `app_${process.pid}`;
  await query(POSTGRES_URL, `CREATE ROLE ${role} LOGIN PASSWORD '2024#Winter'`);
  onTestFinished(() => query(POSTGRES_URL, `DROP ROLE ${role}`));
  const { host, pathname } = new URL(POSTGRES_URL);
  const draft = { kind: "postgres", baseUrl: `postgresql://${role}:2024#Winter@${host}${pathname}` };
  expect((await reins.api("POST", "/connections/new/test", { draft })).message).toContain(`as ${role}.`);
});

test("a binding that loses its input is refused by PUT, by Try it and by apply", async () => {
  const bindings = { customer: { context: "id" } };
  const s = await scenario({ tools: { orders: { inputSchema: inputs({ customer: text }), bindings } } });
  const { id, name, revision, updatedAt, ...tool } = await reins.api("GET", "/tools/orders");
  for (const inputSchema of [inputs({ client: text }), inputs({})]) {
    const draft = { ...tool, inputSchema };
    const files = [{ path: "a.yaml", text: JSON.stringify({ ...draft, kind: "tool", name }) }];
    for (const { body } of [
      await reins.request("PUT", "/tools/orders", draft),
      await reins.request("POST", "/tools/orders/try", { draft, context: { id: "7" } }),
      await reins.request("POST", "/apply", { files }),
    ])
      expect(body.error.message).toContain("customer is supplied by the caller, and is no longer among the inputs");
  }
  const misspelled = await reins.request("PUT", "/tools/fresh", { ...tool, inputSchema: inputs({ Customer: text }) });
  expect(misspelled.status).toBe(400);

  await reins.api("PUT", "/tools/unlisted", { ...tool, inputSchema: inputs({}) });
  expect((await edited("/tools/unlisted", { description: "New." })).status).toBe(200);
  await s.try("unlisted", {}, { context: { id: "7" } });
  expect(s.backend.requests.map(({ url }) => url)).toEqual(["/orders?customer=7"]);
});

const parameter = (name, place = "query") => ({ name, in: place, required: true, schema: text });
const api = (operations, more = {}) =>
  JSON.stringify({
    openapi: "3.1.0",
    info: { title: "FastAPI" },
    paths: Object.fromEntries(Object.entries(operations).map(([path, parameters]) => [path, { get: { parameters } }])),
    ...more,
  });

test.each([
  ["renames", { "/a": [parameter("user")] }, { "/a": [parameter("user_id")] }],
  ["removes", { "/b": [parameter("user")] }, { "/b": [] }],
  ["moves", { "/c": [parameter("user")] }, { "/c": [parameter("user", "header")] }],
  ["renames in its path", { "/d/{user}": [parameter("user", "path")] }, { "/d/{id}": [parameter("id", "path")] }],
])("importing again leaves a tool alone if the source %s a bound input", async (_, before, after) => {
  const { name: connection } = await scenario({});
  const importing = (operations) => reins.api("POST", "/imports/openapi", { connection, document: api(operations) });
  const [name] = (await importing(before)).tools;
  const inputSchema = inputs({ user: { ...text, description: "Mine." } });
  const { body: tool } = await edited(`/tools/${name}`, { inputSchema, bindings: { user: { context: "id" } } });
  expect(await importing(after)).toMatchObject({
    tools: [],
    skipped: [{ reason: expect.stringContaining("user is supplied by the caller") }],
  });
  expect(await reins.api("GET", `/tools/${name}`)).toEqual(tool);
});

test("once the input is renamed in the tool too, importing again keeps it bound", async () => {
  const s = await scenario({});
  const importing = (name) =>
    reins.api("POST", "/imports/openapi", { connection: s.name, document: api({ "/e": [parameter(name)] }) });
  await importing("user");
  await edited("/tools/get_e", { inputSchema: inputs({ user_id: text }), bindings: { user_id: { value: "7" } } });
  expect((await importing("user_id")).tools).toEqual(["get_e"]);
  await s.try("get_e");
  expect(s.backend.requests[0].url).toBe("/e?user_id=7");
});

test("an earlier import's connection is proposed for the same API, and not for another of its title", async () => {
  const s = await scenario({});
  const pets = { "/health": [], "/pets": [] };
  await reins.api("POST", "/imports/openapi", { connection: s.name, document: api(pets) });
  const proposed = async (...document) =>
    (await reins.api("POST", "/previews/openapi", { document: api(...document) })).importedThrough;
  expect(await proposed({ ...pets, "/toys": [] })).toBe(s.name);
  expect(await proposed({ "/pets": [] }, { servers: [{ url: s.backend.url }] })).toBe(s.name);
  expect(await proposed({ "/health": [], "/bills": [] })).toBeUndefined();
  expect(await proposed(pets, { servers: [{ url: "http://localhost:9" }] })).toBeUndefined();
});
