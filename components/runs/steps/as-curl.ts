import type { Exchange } from "@/lib/core/run/events";

/** Inside single quotes a shell interprets nothing, so a model's text stays text. */
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export function asCurl({ method, url, headers, body }: NonNullable<Exchange["request"]>): string {
  return [
    `curl --globoff ${method === "HEAD" ? "--head" : `-X ${method}`} ${quoted(url)}`,
    ...Object.entries(headers).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    // Unlike --data, this never reads a file that the body names with @.
    ...(body === undefined ? [] : [`--data-raw ${quoted(body)}`]),
  ].join(" \\\n  ");
}
