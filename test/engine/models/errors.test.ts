import { expect, test } from "vitest";
import { LIMITS } from "../../../lib/core/limits";
import { withStatus } from "../../support/loopback";
import { provider } from "./loopback-provider";
import { delta } from "./wire-formats";

const failureFrom = async (id, answer) => (await provider({ provider: id }, answer)).ask().catch((error) => error);
const said = (message, more = {}) => ({ error: { message, ...more } });

test.each([
  ["openai", 429, said("Pay up.", { type: "insufficient_quota" }), "model_billing", false],
  ["openai", 429, said("Pay up.", { code: "project_spend_limit_exceeded" }), "model_billing", false],
  ["openrouter", 402, said("Insufficient credits"), "model_billing", false],
  ["anthropic", 400, said("Your credit balance is too low"), "model_billing", false],
  [
    "gemini",
    429,
    [said("You exceeded your current quota, please check your plan and billing details")],
    "model_rate_limited",
    true,
  ],
  ["groq", 429, said("Please reduce the length or wait"), "model_rate_limited", true],
  ["gemini", 400, [said("API key not valid")], "model_key", false],
  ["anthropic", 401, said("invalid x-api-key"), "model_key", false],
  ["anthropic", 529, said("Overloaded"), "model_error", true],
  ["vllm", 408, said("Request timed out"), "model_error", true],
  ["vllm", 400, said("timeout is not a parameter"), "model_error", false],
  ["mistral", 422, { message: "Extra inputs are not permitted" }, "model_error", false],
  ["ollama", 404, { error: "model 'm' not found" }, "model_not_found", false],
  ["azure", 400, said("Filtered", { code: "content_filter" }), "model_refused", false],
  ...["contract_spend_limit_reached", "enforced_spend_limit_reached"].map((error_code) => [
    "anthropic",
    429,
    said("Limit reached.", { type: "rate_limit_error", details: { error_code } }),
    "model_billing",
    false,
  ]),
  ["openai", 429, said("Request too large for gpt-5 on tokens per min (TPM): Limit 30000"), "context_overflow", false],
  ["groq", 429, said("Request too large for `m` on output tokens per minute (OTPM)"), "model_rate_limited", false],
  ["openai", 400, said("array too long", { code: "array_above_max_length" }), "model_too_many_tools", false],
  [
    "openai-compatible",
    400,
    said("Please use /v1/responses instead", { param: "reasoning_effort" }),
    "model_wrong_format",
    false,
  ],
  ["openrouter", 200, said("Out of credit", { code: 402 }), "model_billing", false],
  ["openai", 400, said("Your input exceeds the context window"), "context_overflow", false],
  ["anthropic", 400, said("prompt is too long"), "context_overflow", false],
  ["gemini", 400, [said("The input token count exceeds the maximum")], "context_overflow", false],
  ["mistral", 400, { message: "too large for model with 32768 maximum context length" }, "context_overflow", false],
  ["groq", 400, said("Please reduce the length of the messages"), "context_overflow", false],
  ["llama-cpp", 400, said("exceeds the available context size"), "context_overflow", false],
])("%s answers %i %j: %s", async (id, status, body, code, retryable) => {
  const [{ error, message = error.message ?? error }] = [body].flat();
  const failure = await failureFrom(id, withStatus(status, body));
  expect(failure).toMatchObject({ code, retryable });
  expect(failure.message.endsWith(`: ${message}`)).toBe(true);
});

test.each([
  ["openrouter", [delta({ content: "H" }), said("Upstream died", { code: 502 })], "model_error", true],
  ["openrouter", [delta({ content: "H" }, "error")], "model_cut_off", true],
  ["vllm", [{ object: "error", message: "Bad request", code: 400 }], "model_error", false],
  ["deepseek", [delta({}, "insufficient_system_resource")], "model_cut_off", true],
  ["gemini", [delta({ content: "H" }, "content_filter: RECITATION")], "model_refused", false],
  ["gemini", [delta({ content: "H" }, "SAFETY")], "model_refused", false],
  ["gemini", [delta({ content: "H" }, "OTHER")], "model_cut_off", true],
  ["anthropic", [{ type: "message_delta", delta: { stop_reason: "newly_invented" } }], "model_cut_off", true],
  ["azure", [{ type: "error", error: { type: "too_many_requests", message: "Busy." } }], "model_rate_limited", true],
  ["groq", [delta({ refusal: "I cannot help." }, "stop")], "model_refused", false],
  ["groq", [delta({ content: "H" }, "content_filter")], "model_refused", false],
  ["anthropic", [{ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }], "model_error", true],
  ["anthropic", [{ type: "message_delta", delta: { stop_reason: "refusal" } }], "model_refused", false],
  [
    "openai",
    [{ type: "response.failed", response: said("Pay up.", { code: "insufficient_quota" }) }],
    "model_billing",
    false,
  ],
  ["anthropic", [{ type: "message_delta", delta: { stop_reason: "pause_turn" } }], "model_cut_off", true],
  [
    "anthropic",
    [{ type: "message_delta", delta: { stop_reason: "schema_enforcement_failed" } }],
    "model_cut_off",
    true,
  ],
  ["openai", [{ type: "response.failed", response: said("No.", { code: "invalid_prompt" }) }], "model_refused", false],
  ["openai", [{ type: "error", code: "rate_limit_exceeded", message: "Slow down." }], "model_rate_limited", true],
  ["openai", [{ type: "error", code: "context_length_exceeded", message: "Too long." }], "context_overflow", false],
  [
    "openai",
    [{ type: "response.incomplete", response: { incomplete_details: { reason: "content_filter" } } }],
    "model_refused",
    false,
  ],
])("%s streams %j: %s", async (id, events, code, retryable) => {
  expect(await failureFrom(id, events)).toMatchObject({ code, retryable });
});

test.each([
  [{ "retry-after": "7" }, "", 7000],
  [{ "retry-after": "7", "retry-after-ms": "250" }, "", 250],
  [{ "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" }, "", 0],
  [{ "retry-after": "soon" }, "", undefined],
  [{}, '[{"error":{"details":[{"retryDelay": "31s"}]}}]', 31_000],
  [{}, "Please try again in 11.054s. Visit the dashboard.", 11_054],
  [{}, "Please try again in 20ms.", 20],
  [{}, "Please try again in 1m30.5s. Need more?", 90_500],
  [{}, "Please retry after 6 seconds.", 6000],
  [{ "retry-after": "7" }, "Please try again in 20ms.", 7000],
  [{}, "Please try again in a moment.", undefined],
])("the wait is read from %j %s", async (headers, body, ms) => {
  expect(
    (await failureFrom("gemini", (_, response) => void response.writeHead(429, headers).end(body))).retryAfterMs,
  ).toBe(ms);
});

test("a wait is read from an error inside a successful stream", async () => {
  const response = said("Rate limit reached. Please try again in 11.054s.", { code: "rate_limit_exceeded" });
  expect(await failureFrom("azure", [{ type: "response.failed", response }])).toMatchObject({
    code: "model_rate_limited",
    retryAfterMs: 11_054,
  });
});

test("anthropic: a refusal by the model includes its explanation and category", async () => {
  const stop_details = { type: "refusal", category: "cyber", explanation: "It could enable harm." };
  const failure = await failureFrom("anthropic", [
    { type: "message_delta", delta: { stop_reason: "refusal", stop_details } },
  ]);
  expect(failure.message).toBe("The model declined to answer. It could enable harm. The category is cyber.");
});

const unread = said("Failed to call a function.", { code: "tool_use_failed", failed_generation: "<function=a{" });

test.each([
  ["groq", "refuses", withStatus(400, unread), "<function=a{", "Failed to call a function."],
  ["groq", "streams an error", [unread], "<function=a{", "Failed to call a function."],
  ["gemini", "filters", [delta({}, "function_call_filter: MALFORMED_FUNCTION_CALL")], "", "MALFORMED_FUNCTION_CALL"],
])("%s %s for a call that it cannot read, which is a reply to repair", async (id, _, answer, text, problem) => {
  expect(await failureFrom(id, answer)).toMatchObject({ text, calls: [], malformed: expect.stringContaining(problem) });
});

test("a web page in place of an API points at the address", async () => {
  const page = (_, response) => void response.writeHead(200, { "content-type": "text/html" }).end("<html>");
  expect(await failureFrom("anthropic", page)).toMatchObject({ code: "model_not_found", retryable: false });
});

test("a reply without end is given up at the limit", async () => {
  const endlessLine = `data: ${"x".repeat(LIMITS.modelStreamBytes)}`;
  expect(await failureFrom("vllm", [endlessLine])).toMatchObject({ code: "model_too_long", retryable: false });
});
