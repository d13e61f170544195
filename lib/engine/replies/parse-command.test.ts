import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCommand } from "./parse-command";
import { readReply } from "./read-reply";

const seeded = { seed: Number(process.env.SEED ?? 1), numRuns: 1000 };
const anyBody = fc
  .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
  .map((body) => JSON.parse(JSON.stringify(body)));
const anyReply = fc.record({
  thoughts: fc.record({ plan: fc.string() }),
  command: fc.record({ name: fc.string(), body: anyBody }),
});
const anyProse = fc.string().filter((text) => !text.includes("{"));
const PIECES = [
  '{"command":',
  '{"name":',
  '"Finish"',
  ',"body":',
  '{"answer":',
  '"thoughts":',
  "{",
  "}",
  "[",
  "]",
  '"',
  "\\",
  ",",
  "null",
  "1e999",
  "12345678901234567890",
];
const anyNoise = fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 3 })), {
  maxLength: 30,
});

test("a command is found whole in any prose, whatever its strings hold", () => {
  const property = fc.property(anyProse, anyReply, anyProse, fc.nat(2), (before, reply, after, indent) => {
    const { command } = parseCommand(before + JSON.stringify(reply, null, indent) + after);
    const asDoubles = JSON.stringify(command, (_, value) => (typeof value === "bigint" ? Number(value) : value));
    expect(asDoubles).toBe(JSON.stringify(reply.command));
  });
  fc.assert(property, seeded);
});

test("no proper prefix of a reply, and no reply nested in another object, is a command", () => {
  const property = fc.property(anyReply, fc.nat(), (reply, cut) => {
    const text = JSON.stringify(reply);
    expect(parseCommand(text.slice(0, cut % text.length))).toHaveProperty("problem");
    expect(parseCommand(`{"next":${text}}`)).toHaveProperty("problem");
  });
  fc.assert(property, seeded);
});

test.each(["command", "native"])(
  "any text is read as exactly one of calls, an answer or a problem (%s)",
  (protocol) => {
    const deep = "[".repeat(20_000) + "]".repeat(20_000);
    const examples = [
      `{"thoughts":${deep},"command":{"name":"a"}}`,
      `{"command":{"name":"Finish","body":{"answer":"${deep}"}}}`,
      `{"command":{"name":"a","body":{"n":${"9".repeat(1e6)}}}}`,
      "{a:}".repeat(1e6),
      deep,
    ];
    const property = fc.property(anyNoise, (pieces) => {
      const snapshot = { protocol, tools: [], outputSchema: {} };
      const { calls, answer, problem } = readReply(snapshot, { text: pieces.join(""), calls: [] });
      expect([calls[0], answer, problem].filter((outcome) => outcome !== undefined)).toHaveLength(1);
    });
    fc.assert(property, { ...seeded, examples: examples.map((text) => [[text]]) });
  },
);
