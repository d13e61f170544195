import type { Connection } from "../definitions/connection";

/** An address in the form in which it is sent, without trailing slashes. Undefined if it is not valid. */
export const normalizedUrl = (url: string): string | undefined =>
  URL.canParse(url) ? new URL(url).href.replace(/\/+$/, "") : undefined;

/**
 * The path with which a tool reaches `address` through a connection, or undefined if the connection does not cover it.
 *
 * An HTTP connection covers the addresses that start with its base URL, in whole segments. Both are normalised for the
 * comparison, but the path is returned as it was written, so that its `{placeholders}` are not percent-encoded.
 */
export function pathThrough(
  { kind, baseUrl }: Pick<Connection, "kind" | "baseUrl">,
  address: string,
): string | undefined {
  const base = kind === "http" && normalizedUrl(baseUrl);
  if (!base) return undefined;
  const [beforeQuery = ""] = address.split("?", 1);
  const start = beforeQuery.split("/", base.split("/").length).join("/");
  return normalizedUrl(start) === base ? address.slice(start.length) : undefined;
}
