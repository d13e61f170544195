import { unescape as decode } from "node:querystring";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { FORM_TYPE, METHODS, MULTIPART_TYPE } from "../../core/http-words";
import { invalid } from "../../core/refusal";
import { argumentsOf } from "./words";

export type CurlRequest = {
  method: (typeof METHODS)[number];
  url: URL;
  headers: [name: string, value: string][];
  login?: string;
  body?: { type: string; text: string } | { type: typeof MULTIPART_TYPE; fields: [string, string][] };
};

/** Options that take a value, with their letters. Those after `url-query` matter only so that the value is passed over. */
const VALUED = `request:X header:H data:d data-raw data-binary data-ascii data-urlencode json form:F form-string user:u
  oauth2-bearer cookie:b user-agent:A referer:e upload-file:T config:K url url-query output:o max-time:m write-out:w proxy:x
  cookie-jar:c dump-header:D cert:E range:r proxy-user:U connect-timeout retry retry-delay retry-max-time max-redirs cacert
  key resolve limit-rate aws-sigv4`;

const OPTIONS: ParseArgsConfig["options"] = {
  ...Object.fromEntries(
    VALUED.split(/\s+/).map((option) => {
      const [name, short] = option.split(":");
      return [name, { type: "string", ...(short && { short }) }];
    }),
  ),
  get: { type: "boolean", short: "G" },
  head: { type: "boolean", short: "I" },
};

const UNSUPPORTED = ["upload-file", "config", "cert", "aws-sigv4", "digest", "ntlm", "negotiate"];
const HEADER_OF_OPTION: Record<string, string> = { cookie: "Cookie", "user-agent": "User-Agent", referer: "Referer" };

export function splitAt(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

const readsFile = (name: string, value: string) =>
  (["data", "data-binary", "data-ascii", "json", "header"].includes(name) && value.startsWith("@")) ||
  (name === "data-urlencode" && /^[^=]*@/.test(value)) ||
  (name === "form" && /^[^=]*=[@<]/.test(value));

const urlEncoded = (text: string) =>
  text.replace(/^([^=]*=)?(.*)$/s, (_, name = "", value) => name + encodeURIComponent(value));

function urlIn(addresses: string[]): URL {
  const [address, another] = addresses;
  if (!address) throw invalid("The command has no address.");
  if (another) throw invalid("The command has more than one address, or a value with spaces that lacks its quotes.");
  const full = address.includes("://")
    ? address
    : `${/^(localhost|[\d.]+)(:|\/|$)/.test(address) ? "http" : "https"}://${address}`;
  if (/^\w+:\/\/[^/@]*[${<][^/@]*(\/|$)/.test(full))
    throw invalid("The address starts with a placeholder. Put the real host in its place.");
  if (!/^https?:/i.test(full) || !URL.canParse(full))
    throw invalid("The command's address is not an http or https one.");
  return new URL(full);
}

/** The request that a cURL command would send. */
export function parseCurl(command: string): CurlRequest {
  const { tokens, positionals } = parseArgs({
    args: argumentsOf(command),
    options: OPTIONS,
    strict: false,
    tokens: true,
  });
  const options = tokens.flatMap((token) =>
    token.kind === "option" ? [{ name: token.name, value: token.value ?? "" }] : [],
  );
  const valuesOf = (...names: string[]) => options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  const has = (name: string) => valuesOf(name).length > 0;
  const unsupported = UNSUPPORTED.find(has);
  if (unsupported) throw invalid(`The command uses --${unsupported}, which a tool cannot do.`);
  const filed = options.find(({ name, value }) => readsFile(name, value));
  if (filed) throw invalid(`The command reads a file, in ${filed.value}. Put the file's text in its place.`);

  const url = urlIn([...valuesOf("url"), ...positionals]);
  const headers = options.flatMap(({ name, value }): CurlRequest["headers"] => {
    if (name === "oauth2-bearer") return [["Authorization", `Bearer ${value}`]];
    if (name !== "header")
      return Object.hasOwn(HEADER_OF_OPTION, name) ? [[HEADER_OF_OPTION[name] as string, value]] : [];
    const [header, text] = splitAt(value, ":");
    return text.trim() ? [[header.trim(), text.trim()]] : [];
  });
  const data = options
    .filter(({ name }) => name.startsWith("data") || name === "json")
    .map(({ name, value }) => (name === "data-urlencode" ? urlEncoded(value) : value));
  const inQuery = [...valuesOf("url-query").map(urlEncoded), ...(has("get") ? data.splice(0) : [])];
  url.search = [url.search.slice(1), ...inQuery].filter(Boolean).join("&");

  const fields = valuesOf("form", "form-string").map((field) =>
    splitAt(field.replace(/^([^=]*=)"(.*)"$/s, "$1$2"), "="),
  );
  const declared = headers.findLast(([name]) => name.toLowerCase() === "content-type")?.[1];
  const type = declared ?? (has("json") ? "application/json" : FORM_TYPE);
  const body =
    fields.length > 0
      ? ({ type: MULTIPART_TYPE, fields } as const)
      : data.length > 0
        ? { type, text: data.join("&") }
        : undefined;
  const verb = valuesOf("request").at(-1)?.toUpperCase() ?? (has("head") ? "HEAD" : body ? "POST" : "GET");
  const method = METHODS.find((known) => known === verb);
  if (!method) throw invalid(`The method ${verb} is not supported.`);
  const login =
    valuesOf("user").at(-1) ?? (url.username ? [url.username, url.password].map(decode).join(":") : undefined);
  return { method, url, headers, login, body };
}
