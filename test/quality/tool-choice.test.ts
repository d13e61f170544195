import { expect, test } from "vitest";
import { inputs } from "../support/scenario";
import { answer, call, raw } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const ask = (agent) => reins.api("POST", `/agents/${agent}/evaluations`, { kind: "choice", wait: true });
const read = (file, text) =>
  reins.request("POST", "/agents/SupportAgent/question-files", { file, content: Buffer.from(text).toString("base64") });

test.each(["command", "native"])("only the first decision is run, and each is scored (%s)", async (protocol) => {
  const { name, backend, model } = await scenario({
    agent: { protocol },
    tools: { "a.one": { inputSchema: inputs({ id: {} }) }, two: { method: "POST" } },
    script({ json }, response) {
      const [pick] = json.messages[1].content.split(" ");
      if (pick === "refused") return void response.writeHead(400).end("No.");
      return pick === "nothing" ? answer("Hello.") : call(pick);
    },
  });
  const items = [
    ["a.one", "a.one"],
    ["two", "two"],
    ["two", "a.one"],
    ["nothing", null],
    ["nothing", "two"],
    ["two", null],
    ["refused", "two"],
  ].map(([pick, expected], i) => ({ text: `${pick} ${i}`, expected }));
  await reins.api("PUT", `/agents/${name}/questions`, { items });
  const outcomes = (await ask(name)).outcomes.sort((a, b) => a.case - b.case);
  expect(outcomes.map(({ picked }) => picked)).toEqual(["a.one", "two", "two", null, null, "two", undefined]);
  expect(outcomes.map(({ problems }) => problems.length)).toEqual([0, 0, 1, 0, 1, 1, 1]);
  expect([model.requests.length, backend.requests.length]).toEqual([7, 0]);
});

test("searching for a tool is not yet a decision", async () => {
  const { name } = await scenario({
    agent: { searchAboveTools: 0 },
    tools: { parcels: {} },
    script: [call("SearchTools", { query: "parcels" }), call("parcels")],
  });
  await reins.api("PUT", `/agents/${name}/questions`, { items: [{ text: "Where is it?", expected: "parcels" }] });
  expect((await ask(name)).outcomes).toMatchObject([{ picked: "parcels", problems: [] }]);
});

test.each([
  ["q.json", '[\n{"question":"Where, roughly?","expected":"get_order_status"},\n{"question":"Hi","expected":"none"}]'],
  ["q.csv", 'question,expected\n"Where, roughly?",get_order_status\nHi,none\n'],
  ["q.csv", "\ufeffOur questions\r\n\r\nExpected tool;Question\r\nGET_ORDER_STATUS;Where, roughly?\r\n;Hi\r\n"],
  [
    "q.jsonl",
    '\ufeff{"question":"Where, roughly?","expected":"get_order_status"}\r\n\r\n{"question":"Hi","expected":null}',
  ],
])("questions are read from %s (%#)", async (file, text) => {
  expect((await read(file, text)).body.items).toEqual([
    { text: "Where, roughly?", expected: "get_order_status" },
    { text: "Hi", expected: null },
  ]);
});

test.each([
  ["q.csv", "question,expected\nHi,get_ordr\n", 'Question 1 expects "get_ordr"'],
  ["q.csv", "ask,answer\nHi,none\n", 'needs the fields "question" and "expected"'],
  ["q.jsonl", '{"question":"Hi","expected":null}\n{oops', "Line 2"],
])("a faulty %s is refused with its place (%#)", async (file, text, cause) => {
  expect((await read(file, text)).body.error.message).toContain(cause);
});

test("a model's questions are marked as its own", async () => {
  const lines = [
    '{"question":"Where is it?","expected":"parcels"}',
    '{"question":"Hi","expected":"none"}',
    '{"question":"?","expected":"made_up"}',
  ];
  const { name } = await scenario({
    tools: { parcels: {} },
    script: [raw(`\`\`\`jsonl\n${lines.join("\n")}\n\`\`\``)],
  });
  expect((await reins.api("POST", `/agents/${name}/question-drafts`, { model: name })).items).toEqual([
    { text: "Where is it?", expected: "parcels", draftedBy: name },
    { text: "Hi", expected: null, draftedBy: name },
  ]);
});

test.each(["BookingAgent", "SupportAgent"])(
  "the sample %s has questions, and the demo decides every one",
  async (agent) => {
    const { outcomes, total } = await ask(agent);
    expect(total).toBeGreaterThan(10);
    expect(outcomes.filter(({ picked }) => picked !== undefined)).toHaveLength(total);
  },
);
