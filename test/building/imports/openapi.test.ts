import express from "express";
import { middleware } from "express-openapi-validator";
import { expect, onTestFinished, test } from "vitest";
import { sharedServer } from "../../support/shared-server";
import { listen, tryTool } from "../../support/tool-sources";

const { reins, scenario } = sharedServer();

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const object = (properties, required = undefined) => ({ type: "object", properties, required });
const [text, integer] = [{ type: "string" }, { type: "integer" }];
const list = { type: "array", items: text };
const operation = (operationId, more = {}) => ({ operationId, responses: { 200: { description: "OK" } }, ...more });
const body = (type, schema, more = {}) => ({
  requestBody: { required: true, content: { [type]: { schema, ...more } } },
});
const documentOf = (paths, more = {}) => ({ openapi: "3.0.3", info: { title: "Depot", version: "1" }, paths, ...more });
const importing = (connection, document, more = {}) =>
  reins.api("POST", "/imports/openapi", { connection, document: JSON.stringify(document), ...more });

const DEPOT = documentOf(
  {
    "/shelves/{id}": {
      parameters: [{ name: "id", in: "path", required: true, schema: integer }],
      get: operation("findShelf", {
        tags: ["Shelves"],
        parameters: [
          { $ref: "#/components/parameters/Depot" },
          { name: "limit", in: "query", schema: { ...integer, minimum: 0, exclusiveMinimum: true } },
          { name: "fields", in: "query", explode: false, schema: list },
          { name: "zones", in: "query", style: "pipeDelimited", explode: false, schema: list },
          { name: "filter", in: "query", style: "deepObject", schema: object({ size: integer }) },
          { name: "X-Trace", in: "header", schema: text },
        ],
      }),
      put: operation("saveShelf", body("application/json", ref("Shelf"))),
    },
    "/notes": {
      post: operation(
        "addNote",
        body("application/x-www-form-urlencoded", object({ note: text, tags: list }, ["note"])),
      ),
    },
    "/labels": {
      post: operation(
        "addLabel",
        body("multipart/form-data", object({ label: text, scan: { ...text, format: "binary" } }, ["label"])),
      ),
    },
    "/scans": { post: operation("addScan", body("image/png", { ...text, format: "binary" })) },
  },
  {
    components: {
      parameters: {
        Depot: { name: "depot", in: "query", required: true, schema: { ...text, enum: ["north", "south"] } },
      },
      schemas: {
        Address: object({ street: text }),
        Box: object({ shelf: ref("Shelf") }),
        Shelf: object(
          {
            id: text,
            created: { ...text, readOnly: true },
            boxes: { type: "array", items: ref("Box") },
            from: ref("Address"),
            to: ref("Address"),
          },
          ["created"],
        ),
      },
    },
  },
);

test("imported tools send requests that an independent validator accepts and reads back", async () => {
  const app = express().use(
    express.json(),
    express.urlencoded({ extended: true }),
    middleware({ apiSpec: JSON.parse(JSON.stringify(DEPOT)) }),
  );
  const server = await listen(
    app.use(({ query, body, headers }, response) => response.json({ query, body, trace: headers["x-trace"] })),
  );
  onTestFinished(server.stop);
  await reins.api("PUT", "/connections/depot", { kind: "http", baseUrl: server.url });
  expect(await importing("depot", DEPOT, { tags: ["all"] })).toMatchObject({
    tools: ["findShelf", "saveShelf", "addNote", "addLabel"],
    skipped: [{ operation: "POST /scans", reason: expect.stringContaining("file") }],
  });
  const received = async (tool, input) => JSON.parse((await tryTool(reins, tool, input)).content);

  const query = { depot: "north", limit: 5, fields: ["a", "b"], zones: ["x", "y"], filter: { size: 3 } };
  expect(await received("findShelf", { id: 7, ...query, "X-Trace": "t" })).toMatchObject({ query, trace: "t" });
  const shelf = { boxes: [{ shelf: { id: "inner" } }], from: { street: "A" }, to: { street: "B" } };
  expect((await received("saveShelf", { id: 7, body_id: "S7", ...shelf })).body).toEqual({ id: "S7", ...shelf });
  expect((await received("addNote", { note: "a&b=é", tags: ["x", "y"] })).body).toEqual({
    note: "a&b=é",
    tags: ["x", "y"],
  });
  expect((await received("addLabel", { label: "易碎" })).body).toEqual({ label: "易碎" });

  expect((await tryTool(reins, "findShelf", { id: 7, limit: 0 })).content).toMatch(
    /depot is required; limit must be > 0/,
  );
  expect((await tryTool(reins, "saveShelf", { id: 7, created: "x" })).content).toContain("created is not an input");
  expect((await reins.api("GET", "/tools/findShelf")).tags).toEqual(["Shelves", "all"]);
  const { id, name, revision, updatedAt, ...tool } = await reins.api("GET", "/tools/saveShelf");
  const { definition } = await reins.api("POST", "/previews/tool", { tool: { name, ...tool } });
  expect(definition).toContain("type saveShelf_Box = { shelf?: saveShelf_Shelf }");
  expect(definition).toContain("type saveShelf_Address = { street?: string }");
});

test("Swagger 2.0 in YAML, by URL: the connection is prefilled, lists use commas, and form fields keep their choices", async () => {
  const yaml = `swagger: "2.0"
basePath: /v1
securityDefinitions: { key: { type: apiKey, in: header, name: X-Key } }
paths:
  /pets/{id}:
    post:
      parameters:
        - { name: ids, in: query, type: array, items: { type: integer } }
        - { name: state, in: formData, type: string, enum: [new, sold], required: true }`;
  const s = await scenario({ backend: (_, response) => void response.end(yaml) });
  const preview = await reins.api("POST", "/previews/openapi", { url: `${s.backend.url}/api.yaml` });
  expect(preview.connection).toEqual({
    kind: "http",
    baseUrl: `${s.backend.url}/v1`,
    auth: { type: "api-key", in: "header", name: "X-Key" },
  });
  await reins.api("POST", "/imports/openapi", { connection: s.name, document: preview.document });
  await s.try("post_pets_by_id", { id: "7", ids: [1, 2], state: "new" });
  expect(s.backend.requests.at(-1)).toMatchObject({ url: "/pets/7?ids=1,2", body: "state=new" });
  expect((await s.try("post_pets_by_id", { id: "7", state: "odd" })).content).toContain("must be one of");
});

test("importing again keeps edits and shows changes, and another source's name gets a suffix", async () => {
  const [first, second] = [await scenario({}), await scenario({})];
  const version = (summary, names) =>
    documentOf({
      "/rooms": {
        get: operation("listRooms", {
          summary,
          parameters: names.map((name) => ({ name, in: "query", schema: text })),
        }),
      },
    });
  await importing(first.name, version("Old.", ["floor"]));
  await reins.api("PUT", "/tools/listRooms", { ...(await reins.api("GET", "/tools/listRooms")), description: "Mine." });
  expect((await importing(second.name, version("Other.", []))).tools).toEqual(["listRooms_2"]);

  const { changed } = await importing(first.name, version("New.", ["floor", "wing"]));
  expect(changed[0].changes).toEqual([
    { path: ["description"], before: "Old.", after: "New.", kept: true },
    { path: ["inputSchema", "properties", "wing"], after: text, kept: false },
  ]);
  expect(await reins.api("GET", "/tools/listRooms")).toMatchObject({
    description: "Mine.",
    inputSchema: { properties: { wing: text } },
    action: { connection: first.name },
  });
  const long = documentOf({
    "/a": { get: operation(`${"x".repeat(140)}a`) },
    "/b": { get: operation(`${"x".repeat(140)}b`) },
  });
  expect(await importing(first.name, long)).toMatchObject({
    tools: ["x".repeat(60), `${"x".repeat(60)}_2`],
    removed: ["listRooms"],
  });
});

test.each([
  ["<html>", "web page"],
  ["a: [", "not valid JSON or YAML"],
  ['{"a":1}', "not an OpenAPI document"],
  [JSON.stringify(documentOf({ "/a": { $ref: "paths/a.yml" } })), "split across several files"],
])("%s is refused with its cause", async (document, cause) => {
  expect((await reins.request("POST", "/previews/openapi", { document })).body.error.message).toContain(cause);
});

test("a tag that was taken off a tool stays off, so importing again gives no agent the tool back", async () => {
  const { name } = await scenario({});
  const document = documentOf({ "/all": { delete: operation("wipe", { tags: ["Admin"] }) } });
  await importing(name, document, { tags: ["support"] });
  await reins.api("POST", "/taggings", { tools: ["wipe"], remove: ["support", "Admin"] });
  await importing(name, document, { tags: ["support", "fresh"] });
  expect((await reins.api("GET", "/tools/wipe")).tags).toEqual(["fresh"]);
});

/** Imports one POST, and resolves to a scenario whose `send` tries it. */
async function imported(id, more, schemas = {}) {
  const s = await scenario({});
  const document = documentOf({ "/a": { post: operation(id, more) } }, { components: { schemas } });
  expect(await importing(s.name, document)).toMatchObject({ tools: [id] });
  async function send(input) {
    const { isError, content } = await s.try(id, input);
    return isError ? content : s.backend.requests.at(-1).body;
  }
  return { ...s, send };
}

const json = (schema) => body("application/json", schema);

test("nullable allows null beside a reference, allOf, oneOf or choices, and nothing else more", async () => {
  const fields = {
    a: { nullable: true, allOf: [ref("Address")] },
    b: { nullable: true, type: "object", allOf: [ref("Address")] },
    c: { nullable: true, ...ref("Address") },
    d: { allOf: [ref("Address"), { nullable: true }] },
    e: { nullable: true, oneOf: [ref("Address"), text] },
    f: { nullable: true, ...text, enum: ["x"] },
  };
  const { send } = await imported("nulls", json(object(fields)), { Address: object({ street: text }) });
  for (const name of Object.keys(fields)) {
    expect(await send({ [name]: null })).toBe(`{"${name}":null}`);
    expect(await send({ [name]: { street: [] } })).toContain("must be string");
  }
});

test("allOf adds to what a property is", async () => {
  const Base = object({ size: { ...integer, maximum: 9 }, id: { ...text, readOnly: true }, made: text }, ["made"]);
  const more = object({ size: { description: "In cm" }, id: { description: "Ours" }, made: { readOnly: true } });
  await imported("layers", json({ allOf: [ref("Base"), more] }), { Base });
  expect((await reins.api("GET", "/tools/layers")).inputSchema).toEqual(
    object({ size: { ...integer, maximum: 9, description: "In cm" } }, []),
  );
});

test("patterns of other languages are translated, or left to the API", async () => {
  const fields = { code: { ...text, pattern: "\\A[[:alnum:]]+\\z" }, hex: { ...text, pattern: "^\\h+$" } };
  const { send } = await imported("patterns", json(object(fields)));
  expect(await send({ code: "b7", hex: "ff" })).toBe('{"code":"b7","hex":"ff"}');
  expect(await send({ code: "b 7" })).toContain("must match");
});

test("a body that takes further fields gets them", async () => {
  const { send } = await imported("open", json({ ...object({ name: text }), additionalProperties: true }));
  expect(await send({ name: "a", colour: "red" })).toBe('{"name":"a","colour":"red"}');
});

test("an optional body is sent whole or not at all, also once one of its fields is fixed", async () => {
  const content = { "application/json": { schema: object({ reason: text, note: text }, ["reason"]) } };
  const { send } = await imported("cancel", { requestBody: { content } });
  expect(await send({})).toBe("");
  expect(await send({ reason: "late" })).toBe('{"reason":"late"}');
  expect(await send({ note: "x" })).toContain("reason");
  const tool = await reins.api("GET", "/tools/cancel");
  await reins.api("PUT", "/tools/cancel", { ...tool, bindings: { reason: { value: "asked" } } });
  expect(await send({ note: "x" })).toBe('{"note":"x","reason":"asked"}');
});

test("Accept asks for what the operation answers with", async () => {
  const s = await scenario({});
  const answering = (...types) => ({ description: "", content: Object.fromEntries(types.map((type) => [type, {}])) });
  const get = (id, responses, more = {}) => ({ get: operation(id, { responses, ...more }) });
  const parameters = [{ name: "Accept", in: "header", schema: { ...text, default: "application/json; version=2" } }];
  const paths = {
    "/a": get("vendor", { 200: answering("application/xml", "application/vnd.api+json") }),
    "/b": get("csv", { 200: answering("application/pdf", "text/csv"), default: answering("application/json") }),
    "/c": get("versioned", { 200: { $ref: "other.yaml" } }, { parameters }),
  };
  await importing(s.name, documentOf(paths));
  await importing(s.name, { swagger: "2.0", produces: ["text/xml"], paths: { "/d": get("produced", {}) } });
  for (const name of ["vendor", "csv", "versioned", "produced"]) await s.try(name, {});
  expect(s.backend.requests.map(({ headers }) => headers.accept)).toEqual([
    "application/vnd.api+json",
    "text/csv",
    "application/json; version=2",
    "text/xml",
  ]);
});
