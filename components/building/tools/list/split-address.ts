import type { ApiKey } from "@/lib/core/definitions/connection";
import { isNamedSecret } from "@/lib/core/tools/likely-secrets";
import type { StoredConnection } from "../../../data/api";

const base = ({ baseUrl }: StoredConnection) => baseUrl.replace(/\/+$/, "");

/** Many APIs document their address with the key in it, and a tool's path is neither encrypted nor masked. */
function withoutKeys(address: string): { rest: string; keys: ApiKey[] } {
  const [front = "", query = ""] = address.split(/\?(.*)/);
  const pairs = query.split("&").filter(Boolean);
  const parsed = (pair: string) => [...new URLSearchParams(pair.replaceAll("+", "%2B"))][0] ?? ["", ""];
  const secret = pairs.filter((pair) => {
    const [name, value] = parsed(pair);
    return isNamedSecret({ in: "query", name, value }) && !/[{}]/.test(pair);
  });
  const others = pairs.filter((pair) => !secret.includes(pair));
  return {
    rest: others.length > 0 ? `${front}?${others.join("&")}` : front,
    keys: secret.map(parsed).map(([name, key]) => ({ in: "query", name, key })),
  };
}

/** Splits an address into the connection that covers it, or the origin and keys for a new one, and the path. */
export function splitAddress(address: string, connections: StoredConnection[], movesKeys = true) {
  const { rest, keys } = movesKeys ? withoutKeys(address) : { rest: address, keys: [] };
  const covering = connections.filter(
    (connection) =>
      connection.kind === "http" &&
      rest.startsWith(base(connection)) &&
      /^([/?]|$)/.test(rest.slice(base(connection).length)),
  );
  const [connection] = keys.length > 0 ? [] : covering.sort((a, b) => base(b).length - base(a).length);
  const baseUrl = connection ? base(connection) : rest.match(/^https?:\/\/[^/?#{}]+(?=[/?]|$)/i)?.[0];
  return baseUrl ? { connection: connection?.name, baseUrl, keys, path: rest.slice(baseUrl.length) } : undefined;
}
