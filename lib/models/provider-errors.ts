import { isObject, type Json, stringifyJson, tryParseJson } from "../core/json";
import { messageOf, Refusal } from "../core/refusal";
import { ModelFailure } from "./failure";

type Headers = Record<string, string | string[] | undefined>;

type Rule = { code: string; statuses?: number[]; words?: RegExp; explanation: string; retryable?: boolean };

/** The first that matches counts. Providers share no error codes, so most rules look for words in the body. */
const RULES: Rule[] = [
  {
    code: "model_billing",
    statuses: [402],
    // Not "quota" or "billing" alone: Gemini uses both words for an ordinary rate limit.
    words:
      /insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit_exceeded|billing_error|credit balance is too low/,
    explanation: "The account with the provider is out of credit or over its spending limit. Check its billing.",
  },
  {
    code: "model_rate_limited",
    statuses: [429],
    words: /rate_limit_error/,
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
    code: "model_bad_call",
    words: /tool_use_failed/,
    explanation: "The model wrote a call that its provider could not read.",
    retryable: true,
  },
  {
    code: "model_too_many_tools",
    words: /array_above_max_length|function declarations can be specified/,
    explanation: "The provider takes fewer tools. Narrow the agent's tags, or lower its threshold for tool search.",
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

function retryAfterOf(headers: Headers, body: string): number | undefined {
  const header = String(headers["retry-after"]);
  const waits = [
    Number(headers["retry-after-ms"]),
    Number(header) * 1000,
    Date.parse(header) - Date.now(),
    Number(body.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1]) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

/** The status that an error inside a successful response stands for. */
function impliedStatus(code: Json | undefined, body: string): number {
  if (typeof code === "number") return code;
  if (code === "rate_limit_exceeded") return 429;
  return /invalid_request_error/.test(body) ? 400 : 500;
}

/** Reads an error that a provider sent: as a response with `httpStatus`, or else inside a successful one. */
export function failureOfError(body: string, httpStatus?: number, headers: Headers = {}): ModelFailure {
  const error = innermost(tryParseJson(body));
  const { message, code } = isObject(error) ? error : { message: error, code: undefined };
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

/** Whatever was thrown while asking a model. */
export function asFailure(error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  if (error instanceof Refusal) return new ModelFailure("model_unreachable", error.message, error.code !== "forbidden");
  // Both SDKs keep an error event of the stream under this name.
  if (isObject(error) && error.error) return failureOfError(stringifyJson(error.error));
  return new ModelFailure("model_cut_off", `The reply broke off: ${messageOf(error)}`, true);
}
