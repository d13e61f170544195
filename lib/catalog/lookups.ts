import { invalid } from "../core/refusal";
import type { FrozenTool } from "../core/snapshot";
import type { Catalog } from "../store/catalog";
import type { Surroundings } from "../tools/execute";
import { ofKind } from "./references";

/** What a tool looks up at the moment of use, in place of carrying it in its snapshot. */
export const lookupsFor = (
  catalog: Catalog,
  { action, connection }: FrozenTool,
): Pick<Surroundings, "connection" | "table"> => ({
  connection() {
    if (!connection || !("connection" in action)) throw invalid("This tool has no connection.");
    return ofKind(catalog.resolve("connection", connection), action.kind);
  },
  table: (id) => catalog.tables.load(id),
});
