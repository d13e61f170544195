import type { Tool } from "../core/definitions/tool";
import { sameJson } from "../core/json/json";
import type { Audience } from "../core/projects";
import { effectOf } from "../core/tools/tool-rules";
import type { Trial } from "../engine/debugging/try-tool";
import type { Catalog } from "../store/definitions/catalog";

type TrialInput = { name: string; draft?: Tool };

/** Returns the path's template without its query, because the filled-in values may hold a customer's data. */
function requestOf({ action }: Tool): string | undefined {
  if (action.kind === "http") return `${action.method} ${action.path.split("?")[0]}`;
  if (action.kind === "mcp") return action.tool;
  return action.kind === "agent" ? action.agent : undefined;
}

/** A trial with unsaved edits can send any request under any tool's name, so the log needs more than the name. */
function trialDetails(catalog: Catalog, { name, draft }: TrialInput, { exchange }: Trial) {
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

/** What an entry of the audit log needs beyond the top-level fields of the request and its response. */
export const auditDetailsOf = (
  catalog: Catalog,
  action: string,
  input: unknown,
  output: unknown,
): object | undefined => {
  if (action === "tools.try") return trialDetails(catalog, input as TrialInput, output as Trial);
  if (action !== "agents.setAudience") return undefined;
  const { kind, ...groups } = (input as { audience: Audience }).audience;
  return { audience: kind, ...groups };
};
