import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { adaptReplySchema } from "../../../lib/engine/models/schemas/reply-schema";
import { inputs } from "../../support/scenario";
import { provider } from "./loopback-provider";
import { checkReplySchema } from "./vendor-rules";

const text = { type: "string" };
const closed = (properties, required = undefined) => ({ ...inputs(properties, required), additionalProperties: false });
const commands = (bodies, $defs = {}) => ({
  ...inputs(
    {
      thoughts: text,
      command: { anyOf: Object.entries(bodies).map(([name, body]) => inputs({ name: { enum: [name] }, body })) },
    },
    ["command"],
  ),
  $defs,
});
const withInput = (schema, $defs = {}) => commands({ a: inputs({ x: schema }), b: inputs({}) }, $defs);
const validator = (schema) => new Ajv({ strict: false, validateSchema: false, meta: false }).compile(schema);
const dialectsFor = (schema) => ["open", "closed", "strict"].filter((dialect) => adaptReplySchema(schema, dialect));
const many = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, schema]));

const ANSWER = closed({ total: text });
const inChat = {
  response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema: ANSWER } },
};
const TOOL = { name: "t", description: "", parameters: inputs({}) };

test.each([
  [{ provider: "openai" }, { text: { format: { type: "json_schema", strict: true, schema: ANSWER } } }, true],
  [{ provider: "azure", format: "chat-completions" }, inChat, true],
  [
    { provider: "anthropic", reasoningEffort: "low" },
    { output_config: { effort: "low", format: { type: "json_schema", schema: ANSWER } } },
    true,
  ],
  ...["gemini", "mistral", "ollama", "lm-studio", "llama-cpp", "vllm"].map((provider) => [{ provider }, inChat, false]),
  [{ provider: "openai-compatible", enforcesSchemas: true }, inChat, false],
])("%j is sent the reply's schema", async (settings, expected, besideTools) => {
  const { ask, requests } = await provider(settings);
  await ask({ replySchema: ANSWER });
  await ask({ replySchema: ANSWER, tools: [TOOL] });
  expect(requests[0].json).toMatchObject(expected);
  expect(requests[1].body.includes("json_schema")).toBe(besideTools);
});

test.each([
  ...["openai-compatible", "deepseek", "groq", "openrouter"].map((provider) => ({ provider })),
  { provider: "llama-cpp", format: "messages" },
  { provider: "openai", enforcesSchemas: false },
])("%j is sent no schema", async (settings) => {
  const { ask, requests } = await provider(settings);
  await ask({ replySchema: ANSWER });
  expect(requests[0].body).not.toContain("json_schema");
});

test("commands keep the order of their properties, within each vendor's rules", () => {
  const body = inputs({ z: { ...text, maxLength: 9, pattern: "a" }, a: { $ref: "#/$defs/N" }, m: { const: 1 } }, ["a"]);
  const schema = commands({ find: body, list: inputs({}) }, { N: { oneOf: [{ type: "integer", minimum: 1 }, text] } });
  for (const dialect of ["open", "closed", "strict"]) {
    const sent = adaptReplySchema(schema, dialect);
    if (dialect !== "open") checkReplySchema(sent, { strict: dialect === "strict" });
    expect(Object.keys(sent.properties)).toEqual(["thoughts", "command"]);
    expect(Object.keys(sent.properties.command.anyOf[0].properties.body.properties)).toEqual(["z", "a", "m"]);
    const allows = (name, body) => validator(sent)({ thoughts: "", command: { name, body } });
    expect([
      allows("find", { z: "a", a: 2, m: 1 }),
      allows("list", {}),
      allows("find", { z: null, a: 2, m: null }),
      allows("find", { z: "a", a: true, m: 1 }),
      allows("list", { invented: 1 }),
      allows("invented", {}),
    ]).toEqual([true, true, dialect === "strict", false, false, false]);
  }
});

const TREE = { T: inputs({ children: { type: "array", items: { $ref: "#/$defs/T" } } }) };
const nested = (levels) => (levels === 0 ? text : inputs({ inner: nested(levels - 1) }));

test.each([
  ["a free-form object", withInput({ type: "object" }), ["open"]],
  ["an input of any type", withInput({}), ["open"]],
  ["a map", withInput({ type: "object", additionalProperties: text }), ["open"]],
  ["a list at the root", { type: "array", items: text }, ["open"]],
  ["any answer at all", { description: "Anything." }, []],
  ["recursion", withInput({ $ref: "#/$defs/T" }, TREE), ["open", "strict"]],
  ["25 optional inputs", withInput(inputs(many(25, text), [])), ["open", "strict"]],
  ["17 unions", withInput(inputs(many(17, { type: ["string", "null"] }))), ["open", "strict"]],
  [
    "an optional input that can be null",
    withInput(inputs({ y: { type: ["string", "null"] } }, [])),
    ["open", "closed"],
  ],
  ["an answer with an optional field", inputs({ y: text }, []), ["open", "closed"]],
  ["a Finish with one", commands({ Finish: inputs({ answer: inputs({ y: text }, []) }) }), ["open", "closed"]],
  ["1,001 choices", withInput({ enum: Object.keys(many(1001, 0)) }), ["open", "closed"]],
  ["eleven levels", nested(11), ["open", "closed"]],
])("%s is sent only where it can be expressed", (_, schema, dialects) => {
  expect(dialectsFor(schema)).toEqual(dialects);
});

test("schemas that multiply when merged or followed stay small", () => {
  const level = (n) => ({ $ref: `#/$defs/${n}` });
  const doubling = Object.fromEntries(
    Array.from({ length: 31 }, (_, n) => [n, n < 30 ? inputs({ a: level(n + 1), b: level(n + 1) }) : text]),
  );
  const extended = { allOf: [level("E"), inputs({ more: text })] };
  for (const schema of [withInput(level(0), doubling), withInput(extended, { E: inputs(many(3, extended)) })]) {
    expect(dialectsFor(schema)).toEqual(["open"]);
    expect(JSON.stringify(adaptReplySchema(schema, "open")).length).toBeLessThan(10_000);
  }
});

test("whatever the schema, no valid value is forbidden", () => {
  const scalar = fc.constantFrom(null, true, 0, 1.5, "", "word");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const type = fc.constantFrom("string", "integer", "number", "boolean", "null", "array", "object");
  const { schema } = fc.letrec((tie) => {
    const child = tie("schema");
    const children = fc.array(child, { minLength: 1, maxLength: 2 });
    return {
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(
          fc.constantFrom({}, { $ref: "#/$defs/T" }, { required: ["a"] }, { type: "string", nullable: true }),
          fc.record({ type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1 })) }),
          fc.record({ enum: fc.array(value, { minLength: 1, maxLength: 3 }) }),
        ),
        fc.record({ type: fc.constant("array"), items: fc.oneof(child, children) }),
        fc.record({ type: fc.constant("object"), additionalProperties: child }),
        fc.record(
          { type: fc.constant("object"), properties: fc.record({ a: child, b: child }), oneOf: children },
          { requiredKeys: ["type", "properties"] },
        ),
        fc.record({ allOf: children, anyOf: children, not: child }, { requiredKeys: [] }),
      ),
    };
  });
  const $defs = { T: { type: ["object", "null"], properties: { a: { $ref: "#/$defs/T" }, b: {} } } };
  const property = fc.property(schema, fc.array(value, { minLength: 40, maxLength: 40 }), (x, values) => {
    const original = { ...inputs({ x }), $defs };
    const [isValid, isAllowed] = [validator(original), validator(adaptReplySchema(original, "open"))];
    expect(values.filter((x) => isValid({ x }) && !isAllowed({ x }))).toEqual([]);
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: 150 });
});
