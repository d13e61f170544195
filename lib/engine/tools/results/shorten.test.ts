import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fit } from "./fit";
import { readPart } from "./read-part";

const FILE = "0123456789abcdef";
const range = (length, item) => Array.from({ length }, (_, i) => item(i));
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));

const shortened = async (value, limit = 2000) =>
  (await fit({ isError: false, content: textOf(value) }, limit, async () => FILE)).result.content;

const read = (value, input, limit = 2000) =>
  readPart({ bytes: Buffer.from(textOf(value)), input: { result: "r01234567", ...input }, limit });

/** The input with which a note says to read on. */
function onward(note) {
  const input = note.match(/call ReadResult with (\{.*?\})\./)?.[1];
  return input && JSON.parse(input);
}

const anyItem = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.tuple(fc.constantFrom("a", '"\n', "😀", "\0"), fc.nat(2000)).map(([text, times]) => text.repeat(times)),
  fc.nat(300).map((length) => range(length, (id) => ({ id }))),
);
const anyObject = fc.dictionary(fc.string(), anyItem);

test("any JSON stays valid and within its limit", () =>
  fc.assert(
    fc.asyncProperty(fc.oneof(anyObject, fc.array(anyObject, { maxLength: 3 })), async (value) => {
      const content = await shortened(value, 1500);
      expect(JSON.parse(content)).toBeTypeOf("object");
      expect(content.length).toBeLessThanOrEqual(1500);
    }),
    { seed: 1 },
  ));

test("cursors and totals stay, at any depth, and so does every digit", async () => {
  const nodes = range(500, (id) => ({ id }));
  const text = JSON.stringify({ data: { issues: { nodes, pageInfo: { endCursor: "c77" } } }, total: 0 });
  const content = await shortened(text.replace('"total":0', '"total":12345678901234567890'));
  expect(content).toContain('"pageInfo":{"endCursor":"c77"}}},"total":12345678901234567890}');
  expect(JSON.parse(content)._shortened).toContain("/data/issues/nodes has 500 rows in all");
});

test("JSON that fits without its white space is whole, and needs no file", async () => {
  const rows = range(100, (id) => ({ id }));
  const content = JSON.stringify(rows, null, 8);
  expect(await fit({ isError: false, content }, 2000, async () => FILE)).toEqual({
    result: { isError: false, content: JSON.stringify(rows) },
  });
});

describe("following the notes reads everything once", () => {
  const rows = range(300, (id) => ({ id, name: `Row ${id}` }));

  test.each([
    ["a bare list", rows, (page) => page.rows],
    ["a list in an object", { "a/b": { rows }, next: "c77" }, (page) => page["a/b"].rows],
  ])("of %s", async (_, whole, rowsOf) => {
    const first = JSON.parse(await shortened(whole));
    const seen = [...rowsOf(first)];
    for (let input = onward(first._shortened); input; ) {
      const page = JSON.parse(read(whole, input));
      seen.push(...page.rows);
      input = onward(page._note);
    }
    expect(seen).toEqual(rows);
  });

  test("of records by their ids, beside which a cursor stays", async () => {
    const whole = { ...Object.fromEntries(rows.map((row) => [`k${row.id}`, row])), next: "c77" };
    const { _shortened, next, ...shown } = JSON.parse(await shortened(whole));
    const count = Object.keys(shown).length;
    expect(next).toBe("c77");
    expect(JSON.parse(read(whole, onward(_shortened))).rows[0]).toEqual({ _key: `k${count}`, ...rows[count] });
  });

  test("of a text, without splitting a character", async () => {
    const whole = `a${"😀".repeat(3000)}\n${range(400, (i) => `Line ${i}`).join("\n")}`;
    let seen = "";
    for (let page = await shortened(whole); page; ) {
      const [, note, text] = page.match(/^\[(.*)\]\n([\s\S]*)$/);
      expect(text.isWellFormed()).toBe(true);
      seen += text;
      page = onward(note) && read(whole, onward(note));
    }
    expect(seen).toBe(whole);
  });

  test("and a row that is too long by itself names the path to its rest", () => {
    const whole = [{ id: 1 }, { id: 2, body: `${"x".repeat(5000)}END` }];
    expect(JSON.parse(read(whole, { offset: 1 }))._note).toContain("/1/body has 5003 characters");
    expect(read(whole, { path: "/1/body", offset: 5000 })).toMatch(/This is the end.\]\nEND$/);
  });
});

describe("filters", () => {
  const issues = {
    items: [
      {
        id: 1,
        state: "open",
        cost: 9,
        team: "Research and Development",
        labels: [{ name: "bug" }],
        by: { name: "Müller" },
      },
      { id: 2, state: "closed", cost: 10, team: "Sales", labels: [], by: null, title: "Reopened" },
      { id: 3, state: "Open", cost: null, team: "Sales", labels: [{ name: "ui" }, { name: "bug" }], at: "2027-02-01" },
    ],
  };

  test.each([
    [{ where: "state=open" }, [1, 3]],
    [{ where: "state != 'open'" }, [2]],
    [{ where: "cost<10" }, [1]],
    [{ where: "cost>=9.0 AND team=sales" }, [2]],
    [{ where: "team=Research and Development" }, [1]],
    [{ where: "labels.name=bug" }, [1, 3]],
    [{ where: "labels=ui" }, [3]],
    [{ where: "cost=null" }, [3]],
    [{ where: "at>2027-01-31" }, [3]],
    [{ search: "muller bug" }, [1]],
    [{ search: "state" }, []],
  ])("%j finds and counts the right rows", (input, ids) => {
    const { _note, rows } = JSON.parse(read(issues, input));
    expect(rows.map(({ id }) => id)).toEqual(ids);
    expect(_note).toContain(`${ids.length} of the 3 rows match`);
  });

  test("fields keep their places", () => {
    expect(JSON.parse(read(issues, { fields: ["id", "by.name"] })).rows[0]).toEqual({ id: 1, by: { name: "Müller" } });
  });

  test.each([
    [{ where: "status=open" }, "The fields are: id, state"],
    [{ fields: ["status"] }, "The fields are: id, state"],
    [{ where: "open" }, "field=value"],
    [{ where: "id=1 or id=2" }, 'has no "or"'],
    [{ path: "/constructor" }, "nothing at /constructor"],
  ])("%j is an error, and not a count of none", (input, message) => {
    expect(() => read(issues, input)).toThrow(message);
  });

  test("a text is searched by its lines", () => {
    const text = "Refunds (EU) take 3 days.\nShipping takes 2.\nNo refunds (US).";
    expect(JSON.parse(read(text, { search: "refunds (us)" })).rows).toEqual([{ offset: 44, text: "No refunds (US)." }]);
  });
});
