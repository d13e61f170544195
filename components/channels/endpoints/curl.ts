import { quote } from "shlex";
import type { Json } from "@/lib/core/json/json";

/** The environment variable from which every snippet takes its key. */
export const KEY_VARIABLE = "REINS_API_KEY";

export type Example = { method: string; url: string; open?: boolean; headers?: string[]; body?: Json };

export function curlOf({ method, url, open, headers = [], body }: Example): string {
  const json = body === undefined ? [] : ["Content-Type: application/json"];
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}${quote(url)}`,
    ...(open ? [] : [`-H "Authorization: Bearer $${KEY_VARIABLE}"`]),
    ...[...json, ...headers].map((header) => `-H ${quote(header)}`),
    ...(body === undefined ? [] : [`-d ${quote(JSON.stringify(body, null, 2).replaceAll("\n", "\n  "))}`]),
  ].join(" \\\n  ");
}
