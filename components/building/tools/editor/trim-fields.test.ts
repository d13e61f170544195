import fc from "fast-check";
import jsonata from "jsonata";
import { expect, test } from "vitest";
import { expressionFor, fieldsOf, keptPathsOf, leavesOf } from "./trim-fields";

const name = fc.constantFrom("id", "full name", "in", "名字", "a.b", "x`y", 'q"');
const leaf = fc.oneof(fc.integer(), fc.string(), fc.boolean(), fc.constant(null));
const row = fc.dictionary(name, leaf, { minKeys: 1, noNullPrototype: true });
const rows = fc.array(row, { minLength: 1, maxLength: 3 });
const response = fc.oneof(
  rows,
  fc.record({ items: rows, owner: row, labels: fc.array(fc.string(), { maxLength: 2 }) }),
);

const trimmed = async (value, kept) =>
  JSON.parse(JSON.stringify(await jsonata(expressionFor(value, new Set(kept))).evaluate(value)));

test("with every field ticked the response is unchanged, and an unticked field is gone", () =>
  fc.assert(
    fc.asyncProperty(response, async (value) => {
      const [first, ...others] = leavesOf(fieldsOf([value]));
      expect(await trimmed(value, [first, ...others])).toEqual(value);
      expect(leavesOf(fieldsOf([await trimmed(value, others)])).sort()).toEqual(others.sort());
    }),
    { seed: 7, numRuns: 200 },
  ));

test("the checkboxes start at what the trim keeps, and not at other fields of the same name", () => {
  const order = { customer: { email: "a@x", name: "Ada" }, email: "shop@x" };
  expect(keptPathsOf(order, { email: "shop@x" })).toEqual(["/email"]);
  expect(keptPathsOf(order, order.customer)).toEqual(["/customer/email", "/customer/name"]);
  expect(keptPathsOf(order, {})).toEqual([]);
});
