import { randomUUID } from "node:crypto";
import { beforeEach, expect, test } from "vitest";
import { sharedServer } from "../support/shared-server";
import { NO_POSTGRES, POSTGRES_URL, tryTool } from "./setup";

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
