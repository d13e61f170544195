import { STATUS_CODES } from "node:http";
import { LIMITS } from "../../core/limits";
import { messageOf } from "../../core/refusal";
import { decodeText, decompressed, isTextType, readBytes } from "../../net/read-body";
import type { Incoming } from "../../net/send";
import type { ActionReply, Performer } from "../action";
import { bodyKeysOf, sendAuthorized } from "./auth";
import { secretsTypedInto } from "./key-secrets";
import { requestFor } from "./request";

const UNRECORDED_HEADERS = new Set(["set-cookie", "date", "connection", "keep-alive", "transfer-encoding"]);

/** A gateway gave up on a server that may still have done the work. And a 302 follows a success as often as a refusal. */
const INCONCLUSIVE = [302, 502, 504];

export const performHttp: Performer<"http"> = async (action, input, context) => {
  const { effect, signal, exchange } = context;
  const connection = context.connection();
  context.secrets.push(...secretsTypedInto(context.tool, action));
  const request = requestFor(action, input, {
    baseUrl: connection.baseUrl,
    bound: Object.keys(context.tool.bindings ?? {}),
    keys: bodyKeysOf(connection),
  });
  if (effect !== "read") request.headers["idempotency-key"] ??= context.idempotencyKey;

  const response = await sendAuthorized(
    { ...request, signal, once: effect !== "read" },
    connection,
    ({ method, url, headers, body }, secrets) => {
      context.secrets.push(...secrets);
      exchange.request = { method, url: url.href, headers, body };
    },
  );
  const status = response.statusCode;
  const headers = Object.entries(response.headers).filter(([name]) => !UNRECORDED_HEADERS.has(name));
  exchange.response = { status, headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])) };

  const body = await readText(response);
  if (status < 300) return effect === "read" || !body.isError ? body : { text: `The call succeeded. ${body.text}` };
  const { location } = response.headers;
  const redirect = location ? ` It redirects to ${location}, which Reins does not follow.` : "";
  const text = `HTTP ${status} ${STATUS_CODES[status] ?? ""}.${redirect}\n${body.text}`.trim();
  if (effect !== "read" && response.accepted)
    return { text: `The call succeeded. The page that it led to could not be read: ${text}` };
  if (effect === "change" && INCONCLUSIVE.includes(status)) throw new Error(text);
  return { isError: true, text };
};

async function readText({ body, headers }: Incoming): Promise<ActionReply> {
  const bytes = await readBytes(body, LIMITS.responseBytes);
  if (!bytes)
    return {
      isError: true,
      text: `The response is larger than ${LIMITS.responseBytes / 2 ** 20} MB, so it was not read.`,
    };
  const type = String(headers["content-type"] ?? "");
  if (bytes.length > 0 && !isTextType(type))
    return { text: `The response is ${bytes.length} bytes of ${type}, which is not text.` };
  try {
    return { text: decodeText(await decompressed(bytes, headers["content-encoding"], LIMITS.responseBytes), type) };
  } catch (error) {
    return { isError: true, text: `The response, of type ${type}, could not be read: ${messageOf(error)}.` };
  }
}
