import { invalid } from "../../../core/errors";
import type { FrozenTool } from "../../../core/run/snapshot";
import type { Catalog } from "../../../store/definitions/catalog";
import { ofKind } from "../../../store/definitions/references";
import type { ExecuteOptions } from "../../tools/execute";

/** A tool's connection and table rows are not in its snapshot. They are looked up when it is called. */
export const lookupsFor = (
  catalog: Catalog,
  { action, connection }: FrozenTool,
): Pick<ExecuteOptions, "connection" | "table"> => ({
  connection() {
    if (!connection || !("connection" in action)) throw invalid("This tool has no connection.");
    return ofKind(catalog.resolve("connection", connection), action.kind);
  },
  table: (id) => catalog.tables.load(id),
});
