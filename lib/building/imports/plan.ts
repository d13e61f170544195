import { withoutTags, withTags } from "../../core/definitions/tag-filter";
import type { Tool } from "../../core/definitions/tool";
import { type JsonObject, sameJson } from "../../core/json/json";
import { uniqueName } from "../../core/text/unique-name";
import { BUILT_IN, PATH_PLACEHOLDER } from "../../core/tools/tool-rules";
import type { Catalog } from "../../store/definitions/catalog";
import type { Entry } from "../../store/definitions/entry";
import type { ImportContents, Skipped, ToolCandidate } from "./candidate";
import { type Change, merge, movedBinding } from "./merge";

export type Planned = {
  operation: string;
  name: string;
  status: "new" | "changed" | "unchanged";
  changes: Change[];
  tool: Tool;
  /** The revision of the stored tool that it replaces, or 0. */
  revision: number;
  /** It holds both the user's edits and the source's changes, which may not fit together. */
  mixed: boolean;
};

export type Plan = { planned: Planned[]; skipped: Skipped[]; removed: string[] };

export type Choices = {
  connection?: string;
  /** Added to every tool. */
  tags?: string[];
  /** Left out: all of them. */
  operations?: string[];
};

const through = (tool: Tool, connection: string): Tool => ({ ...tool, action: { ...tool.action, connection } }) as Tool;

const trimmed = (url: string) => url.replace(/\/+$/, "");

/** The connection identifies the source: the same operation through another connection is another tool. */
const importedThrough = (catalog: Catalog, connection: string): Entry<"tool">[] =>
  catalog
    .list("tool")
    .filter(({ spec: { source, action } }) => source && "connection" in action && action.connection === connection);

/** An operation stays the same when a parameter in its path is renamed. */
const shapeOf = (operation = "") => operation.replace(PATH_PLACEHOLDER, "{}");

/** The earlier tool of each operation, and the tools whose operation the source no longer lists. */
function pairedWithCandidates(earlier: Entry<"tool">[], { title, candidates }: ImportContents, listed: Set<string>) {
  const byOperation = new Map(earlier.map((entry) => [entry.spec.source?.operation, entry]));
  const unpaired = new Map(
    candidates
      .filter(({ operation }) => !byOperation.has(operation))
      .map(({ operation }) => [shapeOf(operation), operation]),
  );
  const removed: Entry<"tool">[] = [];
  for (const entry of earlier) {
    const { source } = entry.spec;
    if (source?.title !== title || listed.has(source.operation)) continue;
    const successor = unpaired.get(shapeOf(source.operation));
    if (successor && !byOperation.has(successor)) byOperation.set(successor, entry);
    else removed.push(entry);
  }
  return { byOperation, removed };
}

function updated(stored: Entry<"tool">, candidate: ToolCandidate): Omit<Planned, "operation"> | { reason: string } {
  const { source, ...edited } = stored.spec;
  const [mine, theirs] = [through(edited, ""), candidate.tool] as unknown as JsonObject[];
  const changes: Change[] = [];
  const tool = merge(source?.imported, mine, theirs, changes) as unknown as Tool;
  const moved = movedBinding(stored.spec, candidate.tool, tool);
  if (moved) return { reason: `${stored.name} is left as it is: ${moved}` };
  const status = changes.length > 0 ? "changed" : "unchanged";
  const mixed = status === "changed" && !sameJson(tool, theirs);
  return { name: stored.name, revision: stored.revision, status, changes, tool, mixed };
}

/**
 * The connection through which this same API was imported before. The title is not enough: every FastAPI app without
 * one is called "FastAPI", and the wrong connection would send calls and credentials to another system.
 */
export function earlierConnection(
  catalog: Catalog,
  { title, candidates }: ImportContents,
  address: string,
): string | undefined {
  const shapes = new Set(candidates.map(({ operation }) => shapeOf(operation)));
  return catalog.list("connection").find(({ name, spec }) => {
    const earlier = importedThrough(catalog, name).filter((tool) => tool.spec.source?.title === title);
    const shared = earlier.filter((tool) => shapes.has(shapeOf(tool.spec.source?.operation))).length;
    if (spec.kind !== "http" || shared === 0) return false;
    if (URL.canParse(address)) return trimmed(address) === trimmed(spec.baseUrl);
    return shared === earlier.length && shared > shapes.size / 2;
  })?.name;
}

/** What importing would do. It changes nothing. */
export function planImport(
  catalog: Catalog,
  contents: ImportContents,
  { connection = "", tags = [], operations }: Choices,
): Plan {
  const taken = new Set([...Object.values(BUILT_IN), ...catalog.list("tool").map(({ name }) => name)]);
  const baseUrl = catalog.find("connection", connection)?.spec.baseUrl ?? "";
  const listed = new Set([...contents.candidates, ...contents.skipped].map(({ operation }) => operation));
  const { byOperation, removed } = pairedWithCandidates(importedThrough(catalog, connection), contents, listed);
  const isChosen = ({ operation }: { operation: string }) => operations?.includes(operation) ?? true;

  function added({ name: wanted, tool }: ToolCandidate): Omit<Planned, "operation"> {
    const name = uniqueName(wanted, (other) => taken.has(other));
    taken.add(name);
    return { name, revision: 0, status: "new", changes: [], tool, mixed: false };
  }

  const unknown = operations?.filter((operation) => !listed.has(operation)) ?? [];
  const skipped = [
    ...contents.skipped.filter(isChosen),
    ...unknown.map((operation) => ({ operation, reason: "The source has no such operation." })),
  ];
  const planned = contents.candidates.filter(isChosen).flatMap((candidate): Planned[] => {
    const { operation, server } = candidate;
    if (server && trimmed(server) !== trimmed(baseUrl)) {
      skipped.push({ operation, reason: `It is served at ${server}. Import it through a connection to that address.` });
      return [];
    }
    const stored = byOperation.get(operation);
    const result = stored ? updated(stored, candidate) : added(candidate);
    if ("reason" in result) {
      skipped.push({ operation, ...result });
      return [];
    }
    const { tool, ...fields } = result;
    const addedBefore = stored?.spec.source?.tags ?? [];
    const source = {
      title: contents.title,
      operation,
      tags: withTags(addedBefore, tags),
      imported: candidate.tool as unknown as JsonObject,
    };
    return [
      {
        ...fields,
        operation,
        tool: { ...through(tool, connection), tags: withTags(tool.tags, withoutTags(tags, addedBefore)), source },
      },
    ];
  });
  return { planned, skipped, removed: removed.map(({ name }) => name) };
}
