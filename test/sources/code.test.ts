import { expect, test } from "vitest";
import { CALCULATOR } from "../../lib/core/calculator";
import { sharedServer } from "../support/shared-server";
import { tryTool } from "./setup";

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
  ["const all = []; for (;;) all.push(new Array(1e6).fill(1))", "64 MB"],
  ["const f = () => f() + 1; return f()", "stack"],
])("%s", async (code, content) => {
  expect((await run(code)).content).toContain(content);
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
