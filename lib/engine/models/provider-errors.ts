import { messageOf, ReinsError } from "../../core/errors";
import { asText, isObject, type Json, type JsonObject, stringifyJson, tryParseJson } from "../../core/json/json";
import { MalformedCall, ModelFailure, SCHEMA_REFUSED, SUMMARIES_REFUSED } from "./failure";

type Headers = Record<string, string | string[] | undefined>;

type Rule = { code: string; statuses?: number[]; words?: RegExp; explanation: string; retryable?: boolean };

/** The first matching rule applies. Providers share no error codes, so most rules look for words in the body. */
const RULES: Rule[] = [
  {
    code: "model_billing",
    statuses: [402],
    // Not "quota" or "billing" alone: Gemini uses both words for an ordinary rate limit.
    words:
      /insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit_(exceeded|reached)|billing_error|credit balance is too low|reached your specified (workspace )?API usage limits/,
    explanation: "The account with the provider is out of credit or over its spending limit. Check its billing.",
  },
  // Providers report these two as rate limits, but waiting does not help, because the request is too large.
  {
    code: "model_rate_limited",
    words: /Request too large.{0,300}output tokens per min/,
    explanation: "The output limit is more than the account may use in a minute. Lower it under Models.",
  },
  {
    code: "context_overflow",
    words: /Request too large/,
    explanation: "The request is larger than the provider takes from this account at once.",
  },
  {
    code: "model_rate_limited",
    statuses: [429],
    words: /rate_limit_error|too_many_requests/,
    explanation: "The provider is limiting the rate of requests.",
    retryable: true,
  },
  {
    code: "model_refused",
    words: /"content_filter"|flagged_input|"invalid_prompt"/,
    explanation: "The provider's content filter blocked the request.",
  },
  {
    code: "model_key",
    statuses: [401, 403],
    words: /API_KEY_INVALID|API key not valid|invalid_api_key|authentication_error/,
    explanation: "The provider refused the API key. Enter a valid one, with access to this model, under Models.",
  },
  {
    code: "context_overflow",
    statuses: [413],
    words:
      /context_length_exceeded|exceed_context_size|context window|prompt is too long|input token count|maximum context length|reduce the length|available context size/i,
    explanation: "The request does not fit the model's context window.",
  },
  {
    code: "model_too_many_tools",
    words: /array_above_max_length|function declarations can be specified/,
    explanation: "The provider takes fewer tools. Narrow the agent's tags, or lower its threshold for tool search.",
  },
  {
    code: "model_error",
    words: /does not support tools|--enable-auto-tool-choice|requires --jinja/,
    explanation: "This model or its server makes no native calls. Give the agent the command protocol.",
  },
  {
    code: "model_wrong_format",
    words: /v1\/responses/,
    explanation: "This model may need another wire format. Under Models, try Responses.",
  },
  {
    code: "model_not_found",
    statuses: [404],
    words: /model_not_found/,
    explanation: "The provider does not know this model or address. Check both under Models.",
  },
];

/** Gemini wraps its error in an array, and Mistral and vLLM leave out the `error` around theirs. */
function innermost(body: Json | undefined): Json | undefined {
  if (Array.isArray(body)) return innermost(body[0]);
  return isObject(body) && body.error ? innermost(body.error) : body;
}

const UNIT_MS = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** As in "try again in 11.054s", "try again in 1m30s" and "retry after 6 seconds". */
function waitInWords(body: string): number | undefined {
  const [, wait] =
    /(?:try again|retry) (?:in|after) ((?:[\d.]{1,12} ?(?:ms|mil|[smh])[a-z]* ?){1,3})/i.exec(body) ?? [];
  const parts = wait?.toLowerCase().matchAll(/([\d.]+) ?(ms|mil|[smh])/g);
  return parts && [...parts].reduce((sum, [, n, unit]) => sum + Number(n) * UNIT_MS[unit as keyof typeof UNIT_MS], 0);
}

function retryAfterOf(headers: Headers, body: string): number | undefined {
  const header = String(headers["retry-after"]);
  const waits = [
    Number(headers["retry-after-ms"]),
    Number(header) * 1000,
    Date.parse(header) - Date.now(),
    Number(body.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1]) * 1000,
    waitInWords(body),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.round(wait));
}

/** The HTTP status that corresponds to an error inside a successful response. */
function impliedStatus(code: Json | undefined, body: string): number {
  if (/^\d{3}$/.test(String(code))) return Number(code);
  if (code === "rate_limit_exceeded") return 429;
  return /invalid_request_error/.test(body) ? 400 : 500;
}

/** Reads an error that a provider sent: as a response with `httpStatus`, or else inside a successful one. */
export function failureOfError(body: string, httpStatus?: number, headers: Headers = {}): ModelFailure {
  const error = innermost(tryParseJson(body));
  const { message, code, failed_generation }: Partial<JsonObject> = isObject(error) ? error : { message: error };
  if (code === "tool_use_failed") return new MalformedCall(asText(message ?? code), asText(failed_generation ?? ""));
  const status = httpStatus ?? impliedStatus(code, body);
  const rule = RULES.find(({ statuses, words }) => statuses?.includes(status) || words?.test(body));
  const retryable = rule ? Boolean(rule.retryable) : [408, 409].includes(status) || status >= 500;
  const retryAfterMs = retryable ? retryAfterOf(headers, body) : undefined;

  const sentences = [
    rule?.explanation ?? (retryable ? "The provider failed." : "The provider refused the request."),
    retryAfterMs && `It asks for a wait of ${retryAfterMs / 1000} s.`,
    `It said${httpStatus ? ` (HTTP ${httpStatus})` : ""}: ${typeof message === "string" ? message : body || "nothing"}`,
  ];
  return new ModelFailure(rule?.code ?? "model_error", sentences.filter(Boolean).join(" "), retryable, retryAfterMs);
}

/** Converts anything that was thrown during a request to a model. */
export function asFailure(error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  if (error instanceof ReinsError)
    return new ModelFailure("model_unreachable", error.message, error.code !== "forbidden");
  // Both SDKs keep an error event of the stream under this name.
  if (isObject(error) && error.error) return failureOfError(stringifyJson(error.error));
  return new ModelFailure("model_cut_off", `The reply broke off: ${messageOf(error)}`, true);
}

/**
 * Marks a failure that an option added by Reins may have caused, so that the request is retried without the option.
 * Servers reject a schema in too many ways to list, so any rejection with no known cause counts. If the cause was
 * something else, the next attempt shows it.
 */
export function retryWithoutOption(
  failure: ModelFailure,
  added: { schema: boolean; summaries: boolean },
): ModelFailure {
  const { code, message, retryable } = failure;
  const without = (code: string, what: string) =>
    new ModelFailure(code, `${message} Reins asks again without ${what}.`, true, 0);
  if (added.summaries && !retryable && /reasoning[. ]summar/i.test(message))
    return without(SUMMARIES_REFUSED, "summaries of the reasoning");
  const isSuspect = (code === "model_error" && !retryable) || /schema|grammar|response_format/i.test(message);
  return added.schema && isSuspect && !["context_overflow", "model_refused"].includes(code)
    ? without(SCHEMA_REFUSED, "a schema for the reply")
    : failure;
}
