import { readFileSync } from "node:fs";
import { CFB, utils, write } from "@e965/xlsx";
import { describe, expect, test } from "vitest";
import { sharedServer } from "../../support/shared-server";
import { tryTool } from "../../support/tool-sources";

const { reins } = sharedServer();

const upload = (content, options = {}) => ({
  file: "a.csv",
  content: Buffer.from(content).toString("base64"),
  ...options,
});
const preview = (content, options = {}) => reins.api("POST", "/previews/table", upload(content, options));

const CLEAN = "Name,Zip,Price,Due\nMüller,01234,1234.5,2027-03-14\n张伟,99999,7,2027-01-02\n";
const ROWS = [
  ["Müller", "01234", 1234.5, "2027-03-14"],
  ["张伟", "99999", 7, "2027-01-02"],
];

function workbook() {
  const cell = (v, z) => ({ t: "n", v, z });
  const rows = [
    ["Prices"],
    [],
    ["Name", "Zip", "Price", "Due"],
    ["Müller", cell(1234, "00000"), 1234.5, cell(46460, "d/m/yy")],
    ["张伟", cell(99999, "00000"), 7, cell(46389, "d/m/yy")],
  ];
  return write(utils.book_new(utils.aoa_to_sheet(rows)), { type: "buffer", bookType: "xlsx" });
}

/** Excel writes only the number of a format that it has built in, which the library cannot be told to do. */
function withBuiltInFormat(bytes, id) {
  const archive = CFB.read(bytes, { type: "buffer" });
  const styles = Buffer.from(CFB.find(archive, "/xl/styles.xml").content).toString();
  const [, own] = styles.match(/numFmtId="(\d+)" formatCode="d\/m\/yy"/);
  CFB.utils.cfb_add(
    archive,
    "/xl/styles.xml",
    Buffer.from(styles.replace(`<xf numFmtId="${own}"`, `<xf numFmtId="${id}"`)),
  );
  return CFB.write(archive, { type: "buffer", fileType: "zip" });
}

test.each([
  ["clean", CLEAN],
  [
    "German",
    "\ufeffPreise, 2027\r\n\r\nName;Zip;Price;Due\r\nMüller;01234;1.234,50;14.03.2027\r\n;;;\r\n张伟;99999;7,00;02.01.2027\r\n",
  ],
  [
    "American",
    'Name, Zip, Price, Due\nMüller, 01234, "$1,234.50", 3/14/2027\n张伟, 99999, $7, 1/2/2027\nTotal,,1241.5,',
  ],
  ["a report", `Person,,Order,\n${CLEAN.replace("Due\n", "Due\n,,EUR,\n")}`],
  ["XLSX", workbook(), { file: "a.xlsx" }],
  ["XLSX, with a date format of Chinese Excel", withBuiltInFormat(workbook(), 31), { file: "a.xlsx" }],
  ["Unicode text", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  [
    "Arabic",
    "الاسم,الرمز,السعر,التاريخ\nMüller,01234,١٬٢٣٤٫٥٠ ر.س.\u200f,١٤\u200f/٠٣\u200f/٢٠٢٧\n张伟,99999,۷ ر.س.,٢/١/٢٠٢٧\nالإجمالي,,١٬٢٤١٫٥٠ ر.س.,",
  ],
  [
    "Chinese",
    "姓名,邮编,价格,日期\nMüller,01234,１，２３４．５元,２０２７年３月１４日\n张伟,99999,7元,2027/1/2\n合 计：,,1241.5元,",
  ],
])("a file saved as %s gives the same rows", async (_, content, options = {}) => {
  expect((await preview(content, options)).table.sample).toEqual(ROWS);
});

test.each([
  ["￥5\n¥6", [5, 6]],
  ["٥\n6", [5, 6]],
  ["٠٥٠١\n٠٥٠٢", ["٠٥٠١", "٠٥٠٢"]],
  ["5 ر.س\n6 د.إ", ["5 ر.س", "6 د.إ"]],
  ["是\n否\n无", [true, false, null]],
  ["2027/1/2 下午 03:20\n٢٠٢٧/١/٢ ١٢:٠٥ ص", ["2027-01-02 15:20:00", "2027-01-02 00:05:00"]],
  ["١٤٤٨/٠٧/٢٥", ["١٤٤٨/٠٧/٢٥"]],
  ["1/15/30\n1/15/99", ["2030-01-15", "1999-01-15"]],
  ["1.1\n1.10", ["1.1", "1.10"]],
  ["9.5\n12.50", [9.5, 12.5]],
  ["9.5\n10\nabout 20", [9.5, null, 10, null, null, "about 20"]],
  ["15%\n0.2", ["15%", "0.2"]],
  ["1001\n1002\nA-17", ["1001", "1002", "A-17"]],
  ["yes\nno\nmaybe", ["yes", "no", "maybe"]],
])("a column of %j is read as %j", async (cells, values) => {
  expect((await preview(`A\n${cells}`)).table.sample.flat()).toEqual(values);
});

test.each([
  ["A,Due\nx,01/02/2027", "day or the month", { dateOrder: "day-first" }, ["x", "2027-02-01"]],
  ["A;Price\nx;1.234", "decimal mark", { decimalMark: "," }, ["x", 1234]],
  [Buffer.from("A,B\nM\xfcller,\x80 only", "latin1"), "not UTF-8", { encoding: "windows-1252" }, ["Müller", "€ only"]],
])("what is ambiguous is asked, never guessed (%#)", async (content, question, options, row) => {
  expect((await preview(content)).problem).toContain(question);
  expect((await preview(content, options)).table.sample).toEqual([row]);
});

test.each([
  ["A,B\nx,y,z", "Row 2 has more values"],
  ['A,B\nx,"y', "quotation mark"],
  ["", "empty"],
  [`N\n${"1\n".repeat(100_001)}`, "100,000 rows"],
])("a broken file names its cause (%#)", async (content, cause) => {
  expect((await preview(content)).problem).toContain(cause);
});

test("the tool searches, filters and sorts, and a bound filter holds even when it is empty", async () => {
  const tool = { description: "Prices.", ...(await reins.api("POST", "/tables", upload(CLEAN))) };
  await reins.api("PUT", "/tools/prices", tool);
  const names = async (input) =>
    JSON.parse((await tryTool(reins, "prices", input)).content).rows.map((row) => row.Name);
  expect(await names({ search: "muller" })).toEqual(["Müller"]);
  expect(await names({ search: "٠١٢٣٤" })).toEqual(["Müller"]);
  expect(await names({ zip: "９９９９９" })).toEqual(["张伟"]);
  expect(await names({ price_max: 10, due_to: "2027-01-02" })).toEqual(["张伟"]);
  expect(await names({ sort_by: "Price" })).toEqual(["张伟", "Müller"]);
  const draft = { ...tool, bindings: { zip: { context: "zip" } } };
  expect((await tryTool(reins, "prices", { zip: "01234" }, { draft, context: { zip: "" } })).content).toContain(
    "found nothing",
  );
  const lookalike = { draft, context: { zip: "٠١٢٣٤" } };
  expect((await tryTool(reins, "prices", {}, lookalike)).content).toContain("found nothing");
});

/** LibreOffice Calc 7.4 saved the same workbook in each of these formats. */
describe.each(["xlsx", "xls", "ods"])("a workbook saved as %s", (ending) => {
  const file = `shop.${ending}`;
  const bytes = readFileSync(new URL(`files/${file}`, import.meta.url));
  async function read(sheet) {
    const { columns, sample, notes } = (await preview(bytes, { file, sheet })).table;
    return { rows: [columns.map(({ name }) => name), ...sample], notes };
  }

  test("numbers keep their units, and codes their spelling", async () => {
    expect((await read("Formats")).rows).toEqual([
      ["Item", "Discount (%)", "Price ($)", "Paid", "Weight (kg)", "Invoice", "Release", "Tag", "Due"],
      ["Desk", 15, 12.5, "$100.00", 30, "INV-0042", "1.10", "1.10", "2030-01-15"],
      ["Lamp", 7, 1250, "100 €", 1.5, "INV-0043", "1.25", "1.9", "2027-02-20"],
      ["Mat", 0, 0, "¥100", 2, "INV-0044", "2.00", "2.1", "1999-12-31"],
    ]);
  });

  test("subtotals and what is hidden are left out, and a remark does not make a column text", async () => {
    expect(await read("Report")).toEqual({
      rows: [
        ["Region", "Item", "Price", "Price (note)"],
        ["North", "Desk", 9.5, null],
        ["North", "Colgate Total", 9.25, null],
        ["South", "Lamp", null, "TBD"],
        ["South", "Mat", 100, null],
      ],
      notes: [
        "Hidden columns were left out: C.",
        "Hidden rows were left out: 8.",
        "Rows that total others were left out: 4, 7, 9.",
      ],
    });
  });

  test("rows that a filter has put out of view stay", async () => {
    expect((await read("Filtered")).rows.flat()).toEqual([
      "Item",
      "State",
      "Desk",
      "open",
      "Lamp",
      "done",
      "Mat",
      "open",
    ]);
  });

  test("a merged cell holds for each place that it covers, unless it is a title", async () => {
    expect((await read("Merged")).rows).toEqual([
      ["Room", "Monday Early", "Monday Late", "Tuesday Early", "Tuesday Late"],
      ["A", "Ann", "Ann", "Bo", "Cy"],
      ["B", "Ann", "Ann", "Di", "Di"],
    ]);
  });
});

test("a total among the rows is known by its numbers, and a record is not taken for one", async () => {
  const lines = ["Shell,3", "Total,4", "North total,7", "Esso,5", "Colgate Total,5", "Subtotal,10", "Aral,1"];
  const { table } = await preview(
    `Name,Sold,Note\n${lines.map((line) => line + (/ total|Sub/.test(line) ? "," : ",1")).join("\n")}`,
  );
  expect(table.sample.map(([name]) => name)).toEqual(["Shell", "Total", "Esso", "Colgate Total", "Aral"]);
});

test("a count of days is a date only under a name that says so", async () => {
  const { table } = await preview("Due date,Paid to date\n46460,46460");
  expect(table.sample).toEqual([["2027-03-14", 46460]]);
});

test("nobody is born in the future", async () => {
  const digits = String(new Date().getFullYear() + 5).slice(2);
  const [[born, ends]] = (await preview(`Born,Ends\n1/15/${digits},1/15/${digits}`)).table.sample;
  expect(Number.parseInt(ends, 10) - Number.parseInt(born, 10)).toBe(100);
});

test("amounts are found as the file showed them, and sort as numbers beside a remark", async () => {
  const csv = 'Item,Price,Fee\nDesk,$12.50,100 €\nLamp,TBD,12.5 €\nMat,"$1,250.00",\nPen,$9.25,';
  await reins.api("PUT", "/tools/amounts", { description: "", ...(await reins.api("POST", "/tables", upload(csv))) });
  const items = async (input) => (await tryTool(reins, "amounts", input)).content.match(/Desk|Lamp|Mat|Pen/g);
  expect(await items({ search: "$12.50" })).toEqual(["Desk"]);
  expect(await items({ search: "1,250.00" })).toEqual(["Mat"]);
  expect(await items({ search: "100 €" })).toEqual(["Desk"]);
  expect(await items({ search: "$100" })).toBe(null);
  expect(await items({ search: "tbd" })).toEqual(["Lamp"]);
  expect(await items({ sort_by: "Price ($)" })).toEqual(["Pen", "Desk", "Mat", "Lamp"]);
});
