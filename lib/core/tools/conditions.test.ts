import jsonata from "jsonata";
import { expect, test } from "vitest";
import { conditionsOf, expressionOf, inputsNamedIn, OPERATORS, pathOf, withInputRenamed } from "./conditions";

test("what the menus write is valid JSONata, and is read back as it was", () => {
  for (const name of ["amount", "金额", "a b", "in", "x or y"])
    for (const literal of ["-1.5", "1e+21", "true", '""', JSON.stringify('a "b" or input.c > 1) \\')]) {
      const conditions = Object.keys(OPERATORS).map((operator) => ({
        field: pathOf("input", name),
        operator,
        literal,
      }));
      const expression = expressionOf({ join: "and", conditions });
      expect(() => jsonata(expression)).not.toThrow();
      expect(conditionsOf(expression)).toEqual({ join: "and", conditions });
    }
});

test("an address that only contains the domain does not end with it", async () => {
  const conditions = [{ field: "user.email", operator: "not-ends", literal: '"@example.com"' }];
  const asks = (email) => jsonata(expressionOf({ join: "or", conditions })).evaluate({ user: { email } });
  expect([await asks("a@example.com"), await asks("a@example.com.test")]).toEqual([false, true]);
});

test.each([
  "input.a > 1 and input.b > 1 or input.c > 1",
  "input.a > 1 or ",
  "input.a > input.b",
  "$not(input.a > 1)",
  '$substring(input.a, -1) = "ab"',
])("the menus leave %s alone", (expression) => {
  expect(conditionsOf(expression)).toBeUndefined();
});

test("a renamed input is followed, but not inside strings or other names", () => {
  const expression = "input.sum > $.input.`sum` or input.summer = \"input.sum\" or user.input.sum = 'input.sum'";
  expect(inputsNamedIn(expression)).toEqual(["sum", "sum", "summer"]);
  expect(withInputRenamed(expression, "sum", "a b")).toBe(
    "input.`a b` > $.input.`a b` or input.summer = \"input.sum\" or user.input.sum = 'input.sum'",
  );
});
