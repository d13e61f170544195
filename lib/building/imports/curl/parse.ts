import { unescape as decode } from "node:querystring";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { MAX_PATH_LENGTH } from "../../../core/definitions/actions";
import { invalid } from "../../../core/errors";
import { METHODS, MULTIPART_TYPE } from "../../../core/tools/http";
import { type Part, partOfOption, partsOfBody } from "./multipart";
import { argumentsOf } from "./shell-words";

export type CurlRequest = {
  method: (typeof METHODS)[number];
  url: URL;
  headers: [name: string, value: string][];
  login?: string;
  body?: { type?: string; text: string } | { type: typeof MULTIPART_TYPE; parts: Part[] };
};

/**
 * Options that take a value, as `name:letter`. Those after `url-query` are listed only so that their value is skipped.
 */
const OPTIONS_WITH_VALUE = `request:X header:H data:d data-raw data-binary data-ascii data-urlencode json form:F form-string user:u
  oauth2-bearer cookie:b user-agent:A referer:e range:r upload-file:T config:K url url-query output:o max-time:m
  write-out:w proxy:x cookie-jar:c dump-header:D cert:E proxy-user:U connect-timeout retry retry-delay retry-max-time
  max-redirs cacert capath key resolve limit-rate aws-sigv4 noproxy max-filesize keepalive-time trace trace-ascii stderr`;

const OPTIONS: ParseArgsConfig["options"] = {
  ...Object.fromEntries(
    OPTIONS_WITH_VALUE.split(/\s+/).map((option) => {
      const [name, short] = option.split(":");
      return [name, { type: "string", ...(short && { short }) }];
    }),
  ),
  get: { type: "boolean", short: "G" },
  globoff: { type: "boolean", short: "g" },
  head: { type: "boolean", short: "I" },
};

const UNSUPPORTED = ["upload-file", "config", "cert", "aws-sigv4", "digest", "ntlm", "negotiate"];

type Option = { name: string; value: string };

const valuesOf = (options: Option[], wanted: string) =>
  options.filter(({ name }) => name === wanted).map(({ value }) => value);

export function splitAt(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

const readsFile = (name: string, value: string) =>
  (["data", "data-binary", "data-ascii", "json", "header"].includes(name) && value.startsWith("@")) ||
  (["data-urlencode", "url-query"].includes(name) && /^(?!\+)[^=@]*@[^=]*$/.test(value)) ||
  (name === "cookie" && /^[^=$<{]+$/.test(value)) ||
  (name === "form" && /^[^=]*=[@<]/.test(value));

/** `name=text`, `=text` or `text`, of which the text is encoded. */
function urlEncoded(argument: string): string {
  const [name, text] = argument.includes("=") ? splitAt(argument, "=") : ["", argument];
  const encoded = new URLSearchParams({ "": text }).toString().replaceAll("*", "%2A").replaceAll("%7E", "~");
  return name ? name + encoded : encoded.slice(1);
}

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
  const url = new URL(full);
  if (url.pathname.length > MAX_PATH_LENGTH)
    throw invalid(`The address's path has over ${MAX_PATH_LENGTH} characters.`);
  return url;
}

/** The headers given with -H, then those that other options imply. A header given with -H wins. */
function headersIn(options: Option[]): CurlRequest["headers"] {
  const all = (name: string) => valuesOf(options, name);
  const lines = all("header").map((line) => {
    const [name, text] = splitAt(line, line.includes(":") ? ":" : ";");
    // "Name:" takes a header away, and "Name;" sends it empty.
    return { name: name.trim(), text: text.trim(), isSent: text.trim() !== "" || /^[^:]+;$/.test(line) };
  });
  const after = (lead: string, name: string) => all(name).map((value) => lead + value);
  const json = all("json").length > 0 ? "application/json" : undefined;
  const implied = Object.entries({
    Authorization: after("Bearer ", "oauth2-bearer").at(-1),
    Cookie: all("cookie").join("; "),
    "User-Agent": all("user-agent").at(-1),
    Referer: all("referer")
      .at(-1)
      ?.replace(/;auto$/, ""),
    Range: after("bytes=", "range").at(-1),
    "Content-Type": json,
    Accept: json,
  }).filter(([name]) => !lines.some((line) => line.name.toLowerCase() === name.toLowerCase()));
  return [
    ...lines.filter(({ isSent }) => isSent).map(({ name, text }): [string, string] => [name, text]),
    ...implied.flatMap(([name, text]): CurlRequest["headers"] => (text ? [[name, text]] : [])),
  ];
}

/**
 * The values of all data options as one text. As in curl, --json values are concatenated, and others are joined by &.
 */
function dataIn(options: Option[]): string | undefined {
  const pieces = options.filter(({ name }) => name.startsWith("data") || name === "json");
  if (pieces.length === 0) return undefined;
  return pieces.reduce(
    (data, { name, value }) =>
      data + (data && name !== "json" ? "&" : "") + (name === "data-urlencode" ? urlEncoded(value) : value),
    "",
  );
}

async function bodyIn(options: Option[], data: string | undefined, declared?: string): Promise<CurlRequest["body"]> {
  const parts = options.flatMap(({ name: option, value }): Part[] => {
    const [name, text] = splitAt(value, "=");
    return option === "form" ? [partOfOption(name, text)] : option === "form-string" ? [{ name, text }] : [];
  });
  if (parts.length > 0) return { type: MULTIPART_TYPE, parts };
  if (data === undefined) return undefined;
  if (declared?.toLowerCase().startsWith(MULTIPART_TYPE))
    return { type: MULTIPART_TYPE, parts: await partsOfBody(declared, data) };
  return { type: declared, text: data };
}

/** The request that a cURL command would send. */
export async function parseCurl(command: string): Promise<CurlRequest> {
  const { tokens, positionals } = parseArgs({
    args: argumentsOf(command),
    options: OPTIONS,
    strict: false,
    tokens: true,
  });
  const options = tokens.flatMap((token) =>
    token.kind === "option" ? [{ name: token.name, value: token.value ?? "" }] : [],
  );
  const all = (name: string) => valuesOf(options, name);
  const has = (name: string) => all(name).length > 0;
  const unsupported = UNSUPPORTED.find(has);
  if (unsupported) throw invalid(`The command uses --${unsupported}, which a tool cannot do.`);
  const fileOption = options.find(({ name, value }) => readsFile(name, value));
  if (fileOption) throw invalid(`The command reads a file, in ${fileOption.value}. Put the file's text in its place.`);

  // Brackets and braces in an address are patterns to curl, so browsers escape them.
  const unescaped = (address: string) => (has("globoff") ? address : address.replace(/\\([[\]{}])/g, "$1"));
  const url = urlIn([...all("url"), ...positionals].map(unescaped));
  const data = dataIn(options);
  const added = all("url-query").map((pair) => (pair.startsWith("+") ? pair.slice(1) : urlEncoded(pair)));
  url.search = [url.search.slice(1), ...added, has("get") && data].filter(Boolean).join("&");

  const headers = headersIn(options);
  const headerNamed = (wanted: string) => headers.findLast(([name]) => name.toLowerCase() === wanted)?.[1];
  const body = await bodyIn(options, has("get") ? undefined : data, headerNamed("content-type"));
  const verb = all("request").at(-1)?.toUpperCase() ?? (has("head") ? "HEAD" : body ? "POST" : "GET");
  const method = METHODS.find((known) => known === verb);
  if (!method) throw invalid(`The method ${verb} is not supported.`);
  const login = all("user").at(-1) ?? (url.username ? [url.username, url.password].map(decode).join(":") : undefined);
  return { method, url, headers, login: headerNamed("authorization") ? undefined : login, body };
}
