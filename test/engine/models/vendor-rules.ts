import assert from "node:assert/strict";

// What Anthropic and OpenAI document that they refuse, beyond the shape of a history.

const BUDGETED = ["enabled", "disabled"];

/** The kinds of `thinking` that each model takes. */
export const CLAUDE_THINKING = {
  "claude-haiku-4-5-20251001": BUDGETED,
  "claude-opus-4-5": BUDGETED,
  "claude-sonnet-4-6": ["adaptive", ...BUDGETED],
  "claude-opus-4-8": ["adaptive", "disabled"],
  "claude-opus-5": ["adaptive", "disabled"],
  "claude-fable-5-1": ["adaptive"],
  "claude-opus-5-5": ["adaptive"],
  "claude-sonnet-5-5": ["adaptive", "between_tools"],
};

function nodesOf(schema) {
  const { properties = {}, $defs = {}, anyOf = [], items = [] } = schema;
  return [schema, ...[Object.values(properties), Object.values($defs), anyOf, items].flat().flatMap(nodesOf)];
}

const KEYWORDS = ["type", "enum", "anyOf", "$ref", "$defs", "items", "properties", "required", "additionalProperties"];

/** OpenAI's `strict` mode also has nothing optional. */
export function checkReplySchema(schema, { strict }) {
  assert.equal(schema.type, "object", "the root of the schema is not an object");
  for (const node of nodesOf(schema)) {
    for (const keyword of Object.keys(node)) assert(KEYWORDS.includes(keyword), `${keyword} is not supported`);
    assert.equal([node.type, node.anyOf, node.$ref].filter(Boolean).length, 1, "one of type, anyOf and $ref is needed");
    if (node.type !== "object") continue;
    assert.equal(node.additionalProperties, false, "additionalProperties must be false");
    if (strict) assert.deepEqual(node.required, Object.keys(node.properties), "every property must be required");
  }
}

/** Each block with what it is bound to: the prompt, the tools, the other blocks before it, and the last thinking. */
function* boundBlocks({ system, tools, messages }, last) {
  const before = [];
  let previous = null;
  const blocks = messages.flatMap(({ role, content }) => content.map((block) => ({ role, ...block })));
  for (const block of last ? [...blocks, last] : blocks) {
    if (block.type !== "thinking") before.push(block);
    else {
      const bond = { system, tools, before, previous };
      yield [block.signature, JSON.stringify(bond, (key, value) => (key === "cache_control" ? undefined : value))];
      previous = block.signature;
    }
  }
}

function anthropic() {
  const bonds = new Map();
  return {
    check({ headers, json }) {
      const { model, thinking, output_config, max_tokens } = json;
      if (headers["anthropic-version"] >= "2026-10-21")
        assert(!("temperature" in json), "temperature: Extra inputs are not permitted");
      const kinds = CLAUDE_THINKING[model];
      if (thinking && kinds) assert(kinds.includes(thinking.type), `thinking.type.${thinking.type} is not supported`);
      if (model.includes("haiku-4-5")) assert(!output_config?.effort, "effort is not supported");
      if (thinking?.type === "enabled") assert(thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens);
      if (output_config?.format) checkReplySchema(output_config.format.schema, { strict: false });
      for (const [signature, bond] of boundBlocks(json))
        assert(bonds.get(signature) === bond, "The block is bound to a different conversation.");
    },
    replied({ json }, { thought }) {
      if (thought) bonds.set(...[...boundBlocks(json, { type: "thinking", signature: `sealed ${thought}` })].at(-1));
    },
  };
}

const openAi = ({ unverified }) => ({
  check({ json: { reasoning, text } }) {
    assert(!(unverified && reasoning?.summary), "Your organization must be verified to generate reasoning summaries.");
    if (text?.format.strict) checkReplySchema(text.format.schema, { strict: true });
  },
  replied() {},
});

/** `check` throws for a request that the format's vendor refuses. `replied` records the reply that was sent. */
export const vendorOf = (format, account) =>
  ({ messages: anthropic, responses: openAi })[format]?.(account) ?? { check() {}, replied() {} };
