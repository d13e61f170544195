import type { ApiKey } from "@/lib/core/definitions/connection";
import { pathThrough } from "@/lib/core/tools/base-url";
import { isNamedSecret } from "@/lib/core/tools/likely-secrets";
import type { StoredConnection } from "../../../data/api";

/** Takes API keys out of the query, where many APIs document them. A tool's path is neither encrypted nor masked. */
function withoutKeys(address: string): { url: string; keys: ApiKey[] } {
  const [front = "", query = ""] = address.split(/\?(.*)/);
  const pairs = query.split("&").filter(Boolean);
  const parsed = (pair: string) => [...new URLSearchParams(pair.replaceAll("+", "%2B"))][0] ?? ["", ""];
  const secret = pairs.filter((pair) => {
    const [name, value] = parsed(pair);
    return isNamedSecret({ in: "query", name, value }) && !/[{}]/.test(pair);
  });
  const others = pairs.filter((pair) => !secret.includes(pair));
  return {
    url: others.length > 0 ? `${front}?${others.join("&")}` : front,
    keys: secret.map(parsed).map(([name, key]) => ({ in: "query", name, key })),
  };
}

/**
 * Splits an address into a connection and a path. If no connection covers it, returns the origin and keys for a new
 * one.
 */
export function splitAddress(address: string, connections: StoredConnection[], movesKeys = true) {
  const { url, keys } = movesKeys ? withoutKeys(address) : { url: address, keys: [] };
  const covering = connections.flatMap((connection) => {
    const path = pathThrough(connection, url);
    return path === undefined ? [] : { connection: connection.name, baseUrl: connection.baseUrl, keys, path };
  });
  const [closest] = covering.sort((a, b) => a.path.length - b.path.length);
  if (closest && keys.length === 0) return closest;
  const origin = url.match(/^https?:\/\/[^/?#{}]+(?=[/?]|$)/i)?.[0];
  return origin ? { connection: undefined, baseUrl: origin, keys, path: url.slice(origin.length) } : undefined;
}
