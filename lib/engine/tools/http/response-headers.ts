import { STATUS_CODES } from "node:http";
import type { Tool } from "../../../core/definitions/tool";
import type { Incoming } from "../../../platform/net/send";

type Headers = Incoming["headers"];

/** The names under which APIs count their rows and pages, or give a cursor. */
const PAGING_NAMES = [
  "total(-?(count|pages|items|records|results|entries))?",
  "(current-|per-?)?page|page-?(count|size)|(result|record)-count",
  "next(-(page|cursor|token|page-token|offset|range|link))?",
  "cursor|continuation(-?token)?|has-?more|pagination(-.+)?|content-range",
];
const PAGING = new RegExp(`^(x-(wp-|ms-)?)?(${PAGING_NAMES.join("|")})$`);

function linkTo(relation: string, { link }: Headers, base: URL): URL | undefined {
  if (!link) return undefined;
  for (const [, target = "", parameters = ""] of String(link).matchAll(/<([^<>]*)>([^<]*)/g)) {
    const [, quoted, bare] = /\brel\s*=\s*(?:"([^"]*)"|([^\s;,]+))/i.exec(parameters) ?? [];
    const matches = (quoted ?? bare)?.toLowerCase().split(" ").includes(relation);
    // Sentry always links to a next page, and marks an empty one with results="false".
    if (matches && !/results="false"/.test(parameters) && URL.canParse(target, base.href)) return new URL(target, base);
  }
  return undefined;
}

/**
 * A model cannot open a URL, so this lists the parameters to change. The URL is left out if it may hold bound inputs.
 */
function pageInWords(page: URL, request: URL, { bindings = {} }: Tool): string {
  const changed = [...page.searchParams]
    .filter(([name, value]) => !request.searchParams.getAll(name).includes(value))
    .map(([name, value]) => `${name}=${value}`)
    .join(", ");
  if (!changed) return `is at ${page.href}`;
  return Object.keys(bindings).length > 0 ? `has ${changed}` : `has ${changed} (${page.href})`;
}

/**
 * Describes the useful headers of a successful response: more pages, the location of a new resource, and when to retry.
 */
export function headersInWords(headers: Headers, request: URL, tool: Tool): string | undefined {
  const next = linkTo("next", headers, request);
  const last = next && linkTo("last", headers, request);
  const sentences = [
    next && `There are more results than these. The next page ${pageInWords(next, request, tool)}.`,
    last && `The last page ${pageInWords(last, request, tool)}.`,
    Object.entries(headers)
      .filter(([name, value]) => value && (PAGING.test(name) || name === "location" || name === "retry-after"))
      .map(([name, value]) => `${name}: ${value}`)
      .join("; "),
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** `Retry-After` is a number of seconds, or a date by the server's clock. */
export function retryAfterMs({ "retry-after": given = "", date = "" }: Headers): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(String(given))
    ? Number(given) * 1000
    : Date.parse(String(given)) - (Date.parse(String(date)) || Date.now());
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

export function failureInWords(status: number, headers: Headers): string {
  const { location } = headers;
  const waitMs = retryAfterMs(headers);
  return [
    `HTTP ${status} ${STATUS_CODES[status] ?? ""}.`,
    location && (status < 400 ? `It redirects to ${location}, which Reins does not follow.` : `Location: ${location}`),
    waitMs !== undefined && `It asks for a wait of ${Math.ceil(waitMs / 1000)} seconds (Retry-After).`,
  ]
    .filter(Boolean)
    .join(" ");
}
