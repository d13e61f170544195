import { expect, test } from "vitest";
import { SAMPLE_TOOLS } from "../samples/definitions";
import { findingsOnAgent } from "./agent-findings";
import { findingsOnTool } from "./tool-findings";

const tool = (name, description, more = {}) => ({
  name,
  description,
  tags: [],
  inputSchema: {},
  action: { kind: "fixed", reply: "" },
  ...more,
});
const codes = (findings) => findings.map(({ code }) => code);
const BALANCE =
  "Returns the current balance. Call when the user asks about debt, credit or balance. Does not take payments.";

test.each([
  ["get_customer_balance", BALANCE, []],
  ["查询余额", "返回客户的当前余额。当用户询问欠款或余额时调用。不处理付款。", []],
  ["رصيد_العميل", "يعيد الرصيد الحالي للعميل. استدعها عندما يسأل المستخدم عن الديون أو الرصيد.", []],
  ["hae_saldo", "Palauttaa asiakkaan saldon. Kutsu, kun käyttäjä kysyy velasta.", []],
  ["data", "fetches data", ["vague-name", "thin-description", "no-when-to-call"]],
  ["获取数据", "获取数据", ["vague-name", "thin-description", "no-when-to-call"]],
  ["fetch", BALANCE, ["vague-name"]],
  ["getData2", BALANCE, ["vague-name"]],
  ["list_invoices", "Lists the invoices of a customer. They are sorted by date.", ["no-when-to-call"]],
])("%s: %s", (name, description, expected) => {
  expect(codes(findingsOnTool(tool(name, description)))).toEqual(expected);
});

test("inputs and effects are judged too, and each fix removes its finding", () => {
  const properties = { a: { default: 1 }, b: {}, c: {}, d: {} };
  const careless = tool("charge_card", BALANCE, {
    inputSchema: { properties, required: Object.keys(properties) },
    effect: "change",
    confirm: false,
  });
  const findings = findingsOnTool(careless);
  expect(codes(findings)).toEqual(["changes-unasked", "undescribed-input", "everything-required"]);
  expect(codes(findingsOnTool(Object.assign({}, careless, ...findings.map(({ fix }) => fix?.tool))))).toEqual([
    "undescribed-input",
  ]);
});

test("an agent is judged on how many tools it has, and how alike they are", () => {
  const agent = { protocol: "command" };
  expect(codes(findingsOnAgent(agent, []))).toEqual(["no-tools"]);
  const twins = [
    tool("find_customer", "Finds a customer by name. Call when asked for one."),
    tool("lookup_customer", "Finds a customer by name. Call if asked for one."),
  ];
  expect(findingsOnAgent(agent, twins)).toMatchObject([
    { code: "confusable", title: expect.stringContaining("lookup_customer") },
  ]);
  expect(
    codes(
      findingsOnAgent(
        agent,
        Array.from({ length: 21 }, (_, i) => tool(`archive_${i}`, BALANCE)),
      ),
    ),
  ).toContain("too-many-tools");
  expect(
    findingsOnAgent(
      agent,
      Object.entries(SAMPLE_TOOLS).map(([name, spec]) => ({ name, ...spec })),
    ),
  ).toEqual([]);
});

test("the most serious findings come first, and only a whole name tells two tools apart", () => {
  const tools = (other) => [
    tool("archive_invoice", "Archives an invoice."),
    tool("getTask", `Returns the task record of a project. Call when asked for it, or use ${other}.`),
    tool("getTaskRecord", "Returns the task record of a project. Call when asked for it."),
    tool("wipe_ledger", BALANCE, { effect: "change", confirm: false }),
  ];
  expect(codes(findingsOnAgent({}, tools("getTaskRecords")))).toEqual([
    "changes-unasked",
    "confusable",
    "no-when-to-call",
  ]);
  expect(codes(findingsOnAgent({}, tools("getTaskRecord")))).not.toContain("confusable");
  expect(codes(findingsOnAgent({ searchAboveTokens: 10 }, tools("")))[0]).toBe("long-definitions");
});

test("a required name must be an input, in any branch of the schema", () => {
  const inputSchema = {
    properties: { email: { description: "Theirs" } },
    allOf: [{ properties: { year: {} } }],
    required: ["emial", "year"],
  };
  const [finding, ...others] = findingsOnTool(tool("get_customer_balance", BALANCE, { inputSchema }));
  expect([finding.title, others]).toEqual(["emial is required, but is not an input", []]);
  expect(findingsOnTool(tool("get_customer_balance", BALANCE, finding.fix.tool))).toEqual([]);
});
