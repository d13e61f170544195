import { expect, onTestFinished, test, vi } from "vitest";
import { formatIdOf, PROVIDER_IDS } from "../../../lib/core/definitions/providers";
import { costOf } from "../../../lib/core/run/spending";
import { inputs } from "../../support/scenario";
import { provider } from "./loopback-provider";
import { PATHS } from "./wire-formats";

async function sent(settings, request = {}) {
  const { ask, requests } = await provider(settings);
  await ask(request);
  return requests[0];
}

async function schemaSent(id, parameters) {
  const [tool] = (await sent({ provider: id }, { tools: [{ name: "t", description: "", parameters }] })).json.tools;
  return tool.function?.parameters ?? tool.parameters ?? tool.input_schema;
}

test.each(PROVIDER_IDS)("%s gets its own key alone, and no setting that the user did not make", async (id) => {
  for (const name of [
    "OPENAI_API_KEY",
    "OPENAI_ORG_ID",
    "OPENAI_PROJECT_ID",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
  ])
    vi.stubEnv(name, "of-the-environment");
  for (const name of ["OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"])
    vi.stubEnv(name, "x-token: of-the-environment");
  onTestFinished(() => void vi.unstubAllEnvs());

  const { url, headers, json } = await sent({ provider: id, apiKey: "own" });
  const format = formatIdOf({ provider: id });
  expect(url).toBe(PATHS[format]);
  expect(headers).toMatchObject(
    { azure: { "api-key": "own" }, anthropic: { "x-api-key": "own", "anthropic-version": expect.any(String) } }[id] ?? {
      authorization: "Bearer own",
    },
  );
  const keyless = await sent({ provider: id });
  expect(JSON.stringify([headers, keyless.headers])).not.toMatch(/of-the-environment|unused/);

  const { model, stream, messages, input, system, instructions, ...rest } = json;
  const chat = id === "mistral" ? {} : { stream_options: { include_usage: true } };
  const others = {
    responses: { store: false },
    messages: { max_tokens: 16_000, cache_control: { type: "ephemeral" } },
  };
  expect(rest).toEqual(others[format] ?? chat);
});

test.each([
  [{ provider: "openai" }, { max_output_tokens: 99, reasoning: { effort: "low" } }],
  [
    { provider: "openai", format: "chat-completions" },
    { max_completion_tokens: 99, reasoning_effort: "low" },
  ],
  [{ provider: "mistral" }, { max_tokens: 99 }],
  [{ provider: "ollama" }, { max_tokens: 99 }],
  [
    { provider: "anthropic" },
    { max_tokens: 99, thinking: { type: "adaptive", display: "summarized" }, output_config: { effort: "low" } },
  ],
])("%j gets the user's settings under its own names", async (preset, expected) => {
  const { json } = await sent({ ...preset, maxOutputTokens: 99, reasoningEffort: "low", temperature: 0 });
  expect(json).toMatchObject(expected);
  expect(json.temperature).toBe(preset.provider === "anthropic" ? undefined : 0);
  expect(Object.keys(json).filter((key) => key.startsWith("max_"))).toHaveLength(1);
});

test("responses: tools are flat, and not strict", async () => {
  const tool = { name: "t", description: "d", parameters: inputs({}) };
  expect((await sent({ provider: "openai" }, { tools: [tool] })).json.tools).toEqual([
    { type: "function", ...tool, strict: false },
  ]);
});

test.each(["openai", "anthropic", "groq"])(
  "%s gets a plain object at the root, and items for every array",
  async (id) => {
    const kind = (name) => ({ const: name });
    const schema = {
      $schema: "http://json-schema.org/draft-07/schema#",
      allOf: [inputs({ list: { type: "array" }, pair: { type: "array", items: [{ type: "string" }] } })],
      oneOf: [inputs({ kind: kind("card"), number: { type: "string" } }), inputs({ kind: kind("cash") })],
      not: { required: ["other"] },
    };
    expect(await schemaSent(id, schema)).toEqual({
      type: "object",
      required: ["list", "pair"],
      properties: {
        kind: { anyOf: [kind("card"), kind("cash")] },
        number: { type: "string" },
        list: { type: "array", items: {} },
        pair: { type: "array", prefixItems: [{ type: "string" }], items: {} },
      },
    });
  },
);

test("anthropic gets plain and distinct property names, at any depth", async () => {
  const long = "n".repeat(70);
  const { properties, required } = await schemaSent(
    "anthropic",
    inputs({ $top: {}, top: inputs({ 名: {} }), [`${long}a`]: {}, [`${long}b`]: {} }),
  );
  expect(required).toEqual(Object.keys(properties));
  expect(required).toEqual(["top_2", "top", "n".repeat(56), `${"n".repeat(56)}_2`]);
  expect(properties.top.required).toEqual(["input"]);
});

test("gemini gets no references, no cycles and none of the keywords that it refuses", async () => {
  const address = { $ref: "#/$defs/Address" };
  const schema = {
    ...inputs({
      from: address,
      to: { anyOf: [address, { type: "null" }] },
      shelf: { $ref: "#/$defs/Shelf" },
      size: { enum: [1, 2] },
    }),
    additionalProperties: false,
    $defs: {
      Address: { ...inputs({ additionalProperties: { type: "string" } }), propertyNames: { maxLength: 30 } },
      Shelf: inputs({ boxes: { type: "array", items: inputs({ shelf: { $ref: "#/$defs/Shelf" } }) } }),
    },
  };
  const plain = inputs({ additionalProperties: { type: "string" } });
  expect(await schemaSent("gemini", schema)).toEqual(
    inputs({
      from: plain,
      to: { ...plain, nullable: true },
      shelf: inputs({ boxes: { type: "array", items: inputs({ shelf: { type: "object" } }) } }),
      size: { description: "enum: [1,2]" },
    }),
  );
});

test("inlining references that double at each of 40 levels stays small", async () => {
  const level = (n) => ({ $ref: `#/$defs/${n}` });
  const $defs = Object.fromEntries(
    Array.from({ length: 41 }, (_, n) => [n, n < 40 ? inputs({ a: level(n + 1), b: level(n + 1) }) : {}]),
  );
  expect(JSON.stringify(await schemaSent("gemini", { ...inputs({ top: level(0) }), $defs })).length).toBeLessThan(
    100_000,
  );
});

test("llama.cpp gets in descriptions the constraints that its grammars cannot express", async () => {
  const schema = inputs({ code: { type: "string", pattern: "\\d+", maxLength: 5000, minLength: 2 } });
  expect((await schemaSent("llama-cpp", schema)).properties.code).toEqual({
    type: "string",
    minLength: 2,
    description: 'pattern: "\\\\d+", maxLength: 5000',
  });
});

test("ollama gets the constraints that it would drop inside the keywords that it keeps", async () => {
  const schema = {
    ...inputs({
      to: { anyOf: [{ $ref: "#/$defs/Address" }, { type: "null" }] },
      kind: { oneOf: [{ const: "card" }, { const: "cash" }] },
      count: { allOf: [{ type: "integer" }, { minimum: 1 }] },
      extra: true,
    }),
    $defs: { Address: inputs({ city: { type: "string" } }) },
  };
  expect(await schemaSent("ollama", schema)).toEqual(
    inputs({
      to: { ...inputs({ city: { type: "string" } }), type: ["object", "null"] },
      kind: { anyOf: [{ enum: ["card"] }, { enum: ["cash"] }] },
      count: { type: "integer", description: "minimum: 1" },
      extra: {},
    }),
  );
});

test("Claude's system prompt is cached apart from the conversation, also through OpenRouter", async () => {
  const cache_control = { type: "ephemeral" };
  const system = [{ type: "text", text: "Help.", cache_control }];
  expect((await sent({ provider: "anthropic" })).json).toMatchObject({ system, cache_control });
  const { json } = await sent({ provider: "openrouter", model: "anthropic/claude-sonnet-5.5" });
  expect([json.messages[0].content, json.cache_control]).toEqual([system, cache_control]);
  expect((await sent({ provider: "openrouter", model: "qwen/qwen3" })).body).not.toContain("cache_control");
});

test.each([
  [{ provider: "openai", model: "gpt-5.4-mini" }, { summary: "auto" }],
  [
    { provider: "azure", model: "our-deployment", reasoningEffort: "high" },
    { effort: "high", summary: "auto" },
  ],
  [{ provider: "openai", model: "gpt-5.4", reasoningEffort: "none" }, { effort: "none" }],
  [{ provider: "openai", model: "gpt-5.4", reasoningSummaries: false }, undefined],
  [{ provider: "openai", model: "gpt-4.1" }, undefined],
  [{ provider: "openai", model: "gpt-5.2-chat-latest" }, undefined],
  [{ provider: "vllm", format: "responses", reasoningEffort: "low" }, { effort: "low" }],
])("%j is asked for the reasoning %j", async (settings, reasoning) => {
  expect((await sent(settings)).json.reasoning).toEqual(reasoning);
});

test.each(["anthropic", "openai"])(
  "writing to %s's cache costs a quarter more, unless a price is given",
  (provider) => {
    const usage = { input: 1e6, output: 0, cacheWritten: 1e6 };
    expect(costOf(usage, { provider, prices: { input: 4, output: 0 } })).toBe(5);
    expect(costOf(usage, { provider, prices: { input: 4, cacheWrite: 8, output: 0 } })).toBe(8);
  },
);
