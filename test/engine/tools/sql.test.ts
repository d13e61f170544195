import { randomUUID } from "node:crypto";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { query as directly } from "../../support/postgres";
import { sharedServer } from "../../support/shared-server";
import { NO_POSTGRES, POSTGRES_URL, tryTool } from "../../support/tool-sources";

const { reins } = sharedServer();

beforeEach(async ({ skip }) => {
  skip(!POSTGRES_URL, NO_POSTGRES);
  await reins.api("PUT", "/connections/db", { kind: "postgres", baseUrl: POSTGRES_URL });
});

function query(statement, body = {}, { timeoutMs = undefined, ...action } = {}) {
  const inputSchema = { type: "object", properties: Object.fromEntries(Object.keys(body).map((name) => [name, {}])) };
  return tryTool(reins, "query", body, {
    draft: { description: "", inputSchema, timeoutMs, action: { kind: "sql", connection: "db", statement, ...action } },
  });
}

test("a password in the address moves out of it, and the connection works", async () => {
  expect(JSON.stringify(await reins.api("GET", "/connections/db"))).not.toContain(new URL(POSTGRES_URL).password);
  expect(await reins.api("POST", "/connections/db/test", {})).toMatchObject({ ok: true });
});

test("inputs are bound, and values come back exactly", async () => {
  const { content } = await query(
    "select :name::text as a, ':no' as a, 9007199254740993 as id, date '2027-03-01' as day",
    { name: "O'Neil'; --" },
  );
  expect(content).toBe(`{"rows":[{"a":"O'Neil'; --","a_2":":no","id":9007199254740993,"day":"2027-03-01"}]}`);
});

test("rows and time are limited", async () => {
  expect(JSON.parse((await query("select generate_series(1, 1000000) as n", {}, { maxRows: 2 })).content)).toEqual({
    note: "Only the first 2 rows are shown.",
    rows: [{ n: 1 }, { n: 2 }],
  });
  expect(await query("select pg_sleep(600)", {}, { timeoutMs: 500 })).toMatchObject({
    isError: true,
    content: expect.stringMatching(/time(d )?out/),
  });
});

test("only a tool marked as writing can write, one statement at a time", async () => {
  const table = `t_${randomUUID().slice(0, 8)}`;
  const create = `create table ${table} (n int)`;
  expect((await query(create)).content).toContain("not marked as writing");
  expect((await query(`commit; ${create}`)).content).toContain("multiple commands");
  await query(create, {}, { writes: true });
  expect((await query(`insert into ${table} values (:n), (2)`, { n: 1 }, { writes: true })).content).toContain(
    '"rowsAffected":2',
  );
  expect((await query(`select sum(n) from ${table}`)).content).toBe('{"rows":[{"sum":3}]}');
  await query(`drop table ${table}`, {}, { writes: true });
});

/** A schema of the test's own, which the connection's address puts on the search path. */
async function ownSchema(setUp, parameter = (schema) => `options=-c search_path=${schema}`) {
  const schema = `s_${randomUUID().slice(0, 8)}`;
  await directly(POSTGRES_URL, `create schema ${schema}; set search_path = ${schema}; ${setUp}`);
  onTestFinished(() => directly(POSTGRES_URL, `drop schema ${schema} cascade`).then(() => {}));
  await reins.api("PUT", "/connections/db", { kind: "postgres", baseUrl: `${POSTGRES_URL}?${parameter(schema)}` });
  return schema;
}

test.each(["options=-c search_path=", "options=-c%20search_path%3D", "schema=", "currentSchema="])(
  "?%s in the address chooses the schema",
  async (prefix) => {
    await ownSchema("create table o as select 7 as id", (schema) => prefix + schema);
    expect((await query("select id from o")).content).toBe('{"rows":[{"id":7}]}');
  },
);

test("an address that names two databases is refused", async () => {
  await reins.api("PUT", "/connections/db", { kind: "postgres", baseUrl: `${POSTGRES_URL}?dbname=other` });
  expect(await query("select 1")).toMatchObject({ isError: true, content: expect.stringContaining("dbname=other") });
});

test("a write runs for every row, or for none, however few are shown", async () => {
  const s = await ownSchema(`
    create table o as select generate_series(1, 500) as id, false as closed;
    create function close_order(n int) returns int language sql set search_path from current
      as 'update o set closed = true where id = n returning id'`);
  const closed = async () => (await directly(POSTGRES_URL, `select from ${s}.o where closed`)).length;
  const write = (statement) => query(statement, {}, { writes: true, maxRows: 2 });

  expect((await write(`select ${s}.close_order(id), 1 / (400 - id) from ${s}.o`)).content).toContain(
    "division by zero",
  );
  expect((await write(`select 1; update ${s}.o set closed = true`)).content).toContain("multiple commands");
  expect(await closed()).toBe(0);
  expect(JSON.parse((await write(`select ${s}.close_order(id) as id from ${s}.o`)).content)).toEqual({
    rowsAffected: 500,
    note: "Only the first 2 rows are shown.",
    rows: [{ id: 1 }, { id: 2 }],
  });
  expect(await closed()).toBe(500);
});

test("a list is JSON or an array, as its column wants", async () => {
  const s = await ownSchema(`
    create domain document as jsonb;
    create table t (j jsonb, d document, a text[], js jsonb[]);
    insert into t default values`);
  for (const list of [[], ["a", "b"], [["a"], ["b"]]]) {
    const input = { j: list, d: list, a: list, js: list.map((item) => [item]) };
    const result = await query(`update ${s}.t set j = :j, d = :d, a = :a, js = :js`, input, { writes: true });
    expect(result.isError).toBe(false);
    expect(await directly(POSTGRES_URL, `select j, d, a, js from ${s}.t`)).toEqual([input]);
  }
  expect((await query("select 2 = any(:ids) as found", { ids: [1, 2] })).content).toContain("true");
  expect((await query("select :ids from nowhere", { ids: [] })).content).toContain('"nowhere" does not exist');
});
