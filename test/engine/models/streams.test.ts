import fc from "fast-check";
import { expect, test } from "vitest";
import { FORMAT_IDS } from "../../../lib/core/definitions/providers";
import { ChatAccumulator } from "../../../lib/engine/models/formats/chat-accumulator";
import { provider } from "./loopback-provider";
import { block, delta, STREAMS } from "./wire-formats";

const seeded = { seed: Number(process.env.SEED ?? 1) };
const stop = delta({}, "stop");
const fragment = (fields, name, input) => delta({ tool_calls: [{ ...fields, function: { name, arguments: input } }] });
const replyFrom = async (id, events) => (await provider({ provider: id }, events)).ask();
const TWO_CALLS = [
  { name: "a", arguments: '{"n":1}' },
  { name: "a", arguments: '{"n":2}' },
];

test.each([
  [
    "gemini",
    "no index",
    [fragment({ id: "x" }, "a", '{"n"'), fragment({}, undefined, ":1}"), fragment({ id: "y" }, "a", '{"n":2}')],
  ],
  ["gemini", "no index and empty ids", [fragment({ id: "" }, "a", '{"n":1}'), fragment({ id: "" }, "a", '{"n":2}')]],
  [
    "ollama",
    "every index 0",
    [fragment({ index: 0, id: "x" }, "a", '{"n":1}'), fragment({ index: 0, id: "y" }, "a", '{"n":2}')],
  ],
  [
    "vllm",
    "one id for all",
    [fragment({ index: 0, id: "x" }, "a", '{"n":1}'), fragment({ index: 1, id: "x" }, "a", '{"n":2}')],
  ],
  ["llama-cpp", "arguments as objects", [fragment({ index: 0 }, "a", { n: 1 }), fragment({ index: 1 }, "a", { n: 2 })]],
])("%s: two calls with %s, finishing with stop", async (id, _, events) => {
  expect((await replyFrom(id, [...events, stop])).calls).toMatchObject(TWO_CALLS);
});

test.each([
  ["vllm", "no arguments", [fragment({ index: 0, id: "x" }, "a"), stop], { calls: [{ name: "a", arguments: "" }] }],
  ["vllm", "a name that is not text", [fragment({ index: 0 }, 5, "{}"), stop], { calls: [{ name: "5" }] }],
  ["openrouter", "comments", [": OPENROUTER PROCESSING\n\n", delta({ content: "Hi." }, "stop")], { text: "Hi." }],
  [
    "mistral",
    "content as blocks",
    [
      delta({ content: [{ type: "thinking", thinking: [{ type: "text", text: "Hm." }] }] }),
      delta({ content: [{ type: "text", text: "Hi." }] }, "stop"),
    ],
    { text: "Hi.", reasoning: "Hm." },
  ],
  [
    "llama-cpp",
    "inline thinking",
    [delta({ content: "<thi" }), delta({ content: "nk>Hm.</think>\nHi." }, "stop")],
    { text: "Hi.", reasoning: "Hm." },
  ],
  ["mistral", "model_length", [delta({ content: "H" }, "model_length")], { truncated: true }],
  [
    "deepseek",
    "cache hits",
    [{ ...stop, usage: { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 4 } }],
    { usage: { input: 9, cached: 4 } },
  ],
  [
    "gemini",
    "thinking counted apart",
    [{ ...stop, usage: { prompt_tokens: 9, completion_tokens: 2, total_tokens: 41 } }],
    { usage: { output: 32 } },
  ],
  [
    "groq",
    "usage under x_groq",
    [{ ...stop, x_groq: { usage: { prompt_tokens: 9, completion_tokens: 2 } } }],
    { usage: { input: 9, output: 2 } },
  ],
  ["vllm", "usage that is not a number", [{ ...stop, usage: { prompt_tokens: null } }], { usage: undefined }],
])("%s: %s", async (id, _, events, expected) => {
  expect(await replyFrom(id, events)).toMatchObject(expected);
});

test("azure: filter annotations without choices or a delta are passed over", async () => {
  const events = [
    { choices: [], prompt_filter_results: [] },
    delta({ content: "Hi." }, "stop"),
    { choices: [{ content_filter_results: {} }] },
  ];
  expect((await (await provider({ provider: "azure", format: "chat-completions" }, events)).ask()).text).toBe("Hi.");
});

test("a server that answers in one piece, though asked to stream, is understood", async () => {
  const tool_calls = TWO_CALLS.map((call, i) => ({ id: `c${i}`, function: call }));
  const whole = () => ({ choices: [{ message: { content: null, tool_calls }, finish_reason: "tool_calls" }] });
  expect((await replyFrom("openai-compatible", whole)).calls).toMatchObject(TWO_CALLS);
});

test("gemini: a signature that comes alone returns on its call, and another model's calls get the bypass", async () => {
  const extra_content = { google: { thought_signature: "sig" } };
  const gemini = await provider({ provider: "gemini" }, [
    fragment({ id: "x" }, "a", "{}"),
    delta({ tool_calls: [{ extra_content }] }),
    stop,
  ]);
  const reply = await gemini.ask();
  expect((await gemini.bodyAfter(reply)).messages[2].tool_calls).toMatchObject([{ id: "x", extra_content }]);
  const foreign = await gemini.bodyAfter(reply, { ...gemini.model, model: "other" });
  expect(foreign.messages[2].tool_calls[0].extra_content.google.thought_signature).toBe(
    "skip_thought_signature_validator",
  );
});

test("openrouter: reasoning details return whole, with their signature", async () => {
  const piece = (fields) =>
    delta({ reasoning: fields.text, reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const sealed = { type: "reasoning.encrypted", index: 0, data: "abc" };
  const events = [
    piece({ text: "H" }),
    piece({ text: "m." }),
    piece({ signature: "sig" }),
    delta({ content: "Hi.", reasoning_details: [sealed] }, "stop"),
  ];
  const router = await provider({ provider: "openrouter" }, events);
  expect((await router.bodyAfter(await router.ask())).messages[2]).toEqual({
    role: "assistant",
    content: "Hi.",
    reasoning: "Hm.",
    reasoning_details: [{ type: "reasoning.text", index: 0, text: "Hm.", signature: "sig" }, sealed],
  });
});

test("deepseek gets reasoning_content on every turn, and groq never gets it", async () => {
  const deepseek = await provider(
    { provider: "deepseek" },
    STREAMS["chat-completions"]({ text: "Hi.", thought: "Hm." }),
  );
  const groq = await provider({ provider: "groq" }, [delta({ reasoning: "So.", content: "Hi." }, "stop")]);
  const said = { role: "assistant", content: "Hi." };
  expect((await deepseek.bodyAfter(await groq.ask(), groq.model)).messages[2]).toEqual({
    ...said,
    reasoning_content: "",
  });
  expect((await groq.bodyAfter(await deepseek.ask(), deepseek.model)).messages[2]).toEqual(said);
});

test("mistral gets its thinking back, as a block before the text", async () => {
  const thinking = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });
  const mistral = await provider({ provider: "mistral" }, [
    delta({ content: [thinking("H")] }),
    delta({ content: [thinking("m.")] }),
    delta({ content: "Hi." }, "stop"),
  ]);
  const { messages } = await mistral.bodyAfter(await mistral.ask());
  expect(messages[2].content).toEqual([thinking("Hm."), { type: "text", text: "Hi." }]);
});

test("mistral gets nine alphanumerics for the calls of another model", async () => {
  const mistral = await provider({ provider: "mistral" });
  const reply = { text: "", calls: [{ id: "toolu_01A09q90qw90lq917835lq9", name: "a" }] };
  const { messages } = await mistral.bodyAfter(reply, { ...mistral.model, provider: "anthropic" });
  expect([messages[2].tool_calls[0].id, messages[3].tool_call_id]).toEqual(["reinsid00", "reinsid00"]);
});

test("responses: finished reasoning and each message's phase return; reasoning that is only an id does not", async () => {
  const events = STREAMS.responses({
    thought: "Hm.",
    text: "Wait.",
    calls: [{ id: "call_1", name: "a", arguments: "{}" }],
  });
  const bare = { type: "response.output_item.done", item: { type: "reasoning", id: "rs_0", summary: [] } };
  const openai = await provider({ provider: "openai" }, [bare, ...events]);
  expect((await openai.bodyAfter(await openai.ask())).input.slice(1)).toEqual([
    { type: "reasoning", summary: [{ type: "summary_text", text: "Hm." }], encrypted_content: "sealed Hm." },
    { type: "message", role: "assistant", content: "Wait.", phase: "commentary" },
    { type: "function_call", call_id: "call_1", name: "a", arguments: "{}" },
    { type: "function_call_output", call_id: "call_1", output: "ok" },
  ]);
});

test("messages: thinking blocks return unchanged and in order, and cache writes count as input", async () => {
  const blocks = [
    { type: "thinking", thinking: "One.", signature: "s1" },
    { type: "tool_use", id: "toolu_1", name: "a", input: {} },
    { type: "redacted_thinking", data: "abc" },
    { type: "tool_use", id: "toolu_2", name: "a", input: {} },
  ];
  const anthropic = await provider({ provider: "anthropic" }, [
    {
      type: "message_start",
      message: { usage: { input_tokens: 5, cache_creation_input_tokens: 100, cache_read_input_tokens: 20 } },
    },
    ...blocks.flatMap((content, index) => block(index, content)),
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 7 } },
  ]);
  const reply = await anthropic.ask();
  expect(reply.usage).toEqual({ input: 125, cached: 20, cacheWritten: 100, output: 7 });
  const [, said, results] = (await anthropic.bodyAfter(reply)).messages;
  expect(said.content).toEqual(blocks);
  expect(results.content.map((result) => result.tool_use_id)).toEqual(["toolu_1", "toolu_2"]);
});

const anyText = fc.string({ unit: "grapheme", maxLength: 12 });
const anyCalls = fc
  .array(fc.record({ name: fc.constantFrom("a", "b"), input: fc.dictionary(anyText, fc.jsonValue({ maxDepth: 1 })) }), {
    maxLength: 4,
  })
  .map((calls) => calls.map(({ name, input }, i) => ({ id: `c${i}`, name, arguments: JSON.stringify(input) })));

test.each(FORMAT_IDS)(
  "%s: any reply survives any split of its bytes, and no unfinished stream is a reply",
  async (format) => {
    let pieces = [];
    const { ask } = await provider({ provider: "openai-compatible", format }, (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const piece of pieces) response.write(piece);
      response.end();
    });
    const property = fc.asyncProperty(
      anyText,
      anyCalls,
      fc.integer({ min: 1, max: 90 }),
      fc.nat(),
      async (text, calls, size, cut) => {
        const stream = STREAMS[format]({ text, calls }).map(
          (event) => `event: ${event.type ?? "message"}\ndata: ${JSON.stringify(event)}\n\n`,
        );
        const bytes = Buffer.from(stream.join(""));
        pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
          bytes.subarray(i * size, (i + 1) * size),
        );
        expect(await ask()).toMatchObject({ text, calls });
        const finishing = stream.slice(0, format === "responses" ? undefined : -1).join("");
        pieces = [finishing.slice(0, cut % (finishing.length - 3))];
        await expect(ask()).rejects.toMatchObject({ code: "model_cut_off", retryable: true });
      },
    );
    await fc.assert(property, { ...seeded, numRuns: 60 });
  },
);

test("calls are put together under any mix of missing, repeated and honest indexes, ids and names", () => {
  const style = fc.record({
    index: fc.constantFrom("counts", "zero", "absent"),
    id: fc.constantFrom("first", "always", "never"),
    repeatsName: fc.boolean(),
    interleaves: fc.boolean(),
    size: fc.integer({ min: 1, max: 40 }),
  });
  const property = fc.property(anyCalls, style, (calls, { index, id, repeatsName, interleaves, size }) => {
    const fragments = calls.flatMap((call, i) =>
      call.arguments.match(new RegExp(`[^]{1,${size}}`, "g")).map((piece, n) => ({
        n,
        index: { counts: i, zero: 0 }[index],
        id: id === "always" || (id === "first" && n === 0) ? call.id : null,
        function: { name: n === 0 || repeatsName ? call.name : "", arguments: piece },
      })),
    );
    if (interleaves && (index === "counts" || id === "always")) fragments.sort((a, b) => a.n - b.n);
    const accumulator = new ChatAccumulator(() => {});
    for (const piece of fragments) accumulator.add(delta({ tool_calls: [piece] }));
    accumulator.add(stop);
    expect(accumulator.reply().calls).toMatchObject(calls.map(({ id, ...call }) => call));
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});
