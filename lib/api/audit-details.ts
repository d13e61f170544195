import type { Tool } from "../core/definitions/tool";
import { sameJson } from "../core/json/json";
import { effectOf } from "../core/tools/tool-rules";
import type { Trial } from "../engine/debugging/try-tool";
import type { Catalog } from "../store/definitions/catalog";

type Tried = { name: string; draft?: Tool };

/** A path is given as it is written, since its inputs and its query may hold a customer's data. */
function requestOf({ action }: Tool): string | undefined {
  if (action.kind === "http") return `${action.method} ${action.path.split("?")[0]}`;
  if (action.kind === "mcp") return action.tool;
  return action.kind === "agent" ? action.agent : undefined;
}

/** Unsaved edits can send anything anywhere under any tool's name, so the name alone says nothing. */
function ofTrial(catalog: Catalog, { name, draft }: Tried, { exchange }: Trial) {
  const stored = catalog.find("tool", name)?.spec;
  const tool = draft ?? stored;
  if (!tool) return undefined;
  const { action } = tool;
  const url = exchange?.request?.url ?? "";
  return {
    kind: action.kind,
    effect: effectOf(tool),
    unsaved: !sameJson(action, stored?.action),
    connection: "connection" in action ? action.connection : undefined,
    request: requestOf(tool),
    origin: action.kind === "http" ? URL.parse(url)?.origin : undefined,
    status: exchange?.response?.status,
  };
}

/** What an entry of the audit log needs beyond the top-level fields of the request and its answer. */
export const detailsOf = (catalog: Catalog, action: string, input: unknown, output: unknown): object | undefined =>
  action === "tools.try" ? ofTrial(catalog, input as Tried, output as Trial) : undefined;
