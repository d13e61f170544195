import { expect, test } from "vitest";
import { CALCULATOR } from "../../../lib/core/tools/calculator";
import { sharedServer } from "../../support/shared-server";
import { tryTool } from "../../support/tool-sources";

const { reins } = sharedServer();

const run = (code, timeoutMs = 30_000) =>
  tryTool(
    reins,
    "code",
    { n: 21 },
    { draft: { description: "", inputSchema: { type: "object" }, timeoutMs, action: { kind: "code", code } } },
  );

test.each([
  ["return { twice: input.n * 2, odd: 0 / 0 }", '{"twice":42,"odd":"NaN"}'],
  ["return [typeof process, typeof require, typeof fetch].join()", "undefined,undefined,undefined"],
  ["\nreturn missing", "ReferenceError: 'missing' is not defined, on line 2"],
  ["input.n", "returned nothing"],
  ["return () => 1", "returned a function"],
  ["return [Promise.resolve(1)]", "await"],
  ["throw { code: 7 }", '{"code":7}'],
  ["return new Date(0).toLocaleString('en', { timeZone: 'Mars/Base' })", "RangeError: Invalid time zone"],
  ["const all = []; for (;;) all.push(new Array(1e6).fill(1))", "64 MB"],
  ["const f = () => f() + 1; return f()", "stack"],
])("%s", async (code, content) => {
  expect((await run(code)).content).toContain(content);
});

test.each([
  ["new Set([1, 2, 2])", "[1,2]"],
  ["{ byName: new Map([['a', new Set([1])]]) }", '{"byName":{"a":[1]}}'],
  ["new Map([[2, 'b'], [1, 'a']])", '[[2,"b"],[1,"a"]]'],
  ["new Map([['a', 1]]).keys()", '["a"]'],
  ["[new Date(0), new Date('soon'), new Uint8Array([7])]", '["1970-01-01T00:00:00.000Z","Invalid Date",[7]]'],
  ["new RangeError('Too far')", '"RangeError: Too far"'],
  ["{ total: undefined }", '{"total":null}'],
  ["{ total: 1, note: undefined }", '{"total":1}'],
  ["(1234.5).toLocaleString('de-DE', { style: 'currency', currency: 'EUR' })", "1.234,50\u00a0€"],
  ["[12345678901234567890n, NaN].toLocaleString('de')", "12.345.678.901.234.567.890,NaN"],
  ["new Date('2027-01-31T20:00Z').toLocaleDateString('en-GB', { timeZone: 'Asia/Tokyo' })", "01/02/2027"],
  ["new Intl.DateTimeFormat('fr', { month: 'long', timeZone: 'UTC' }).format(new Date(0))", "janvier"],
  ["['z', 'ä', 'a10', 'a9'].sort((a, b) => a.localeCompare(b, 'sv', { numeric: true })).join()", "a9,a10,z,ä"],
  ["'i'.toLocaleUpperCase('tr')", "İ"],
])("return %s", async (expression, content) => {
  expect(await run(`return ${expression}`)).toMatchObject({ isError: false, content });
});

test("an endless loop is stopped", async () => {
  expect(await run("for (;;);", 300)).toMatchObject({ isError: true, content: expect.stringContaining("0.3 s") });
});

test.each([
  ["0.1 + 0.2", "0.3"],
  ["-2^2 + 010", "6"],
  ["round(1.005, 2) + 200 * 19%", "39.01"],
  ["1,000", 'Did not expect ",".'],
  ["1/0", "It has no finite result. Is there a division by zero?"],
])("the calculator: %s", async (expression, content) => {
  expect((await tryTool(reins, "calculate", { expression }, { draft: CALCULATOR })).content).toBe(content);
});
