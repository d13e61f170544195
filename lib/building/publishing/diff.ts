import type { Change, FieldChange, Source } from "../../core/definitions/version";
import { isObject, type Json, sameJson } from "../../core/json/json";
import { confirmTextOf } from "../../core/run/approvals";

/** These fields are compared key by key. Any other object, such as a schema, is compared as a whole. */
const GROUPS = ["action", "tags"];

const keysOf = (...maps: Map<string, unknown>[]) => [...new Set(maps.flatMap((map) => [...map.keys()]))];

function fieldsOf(definition: object = {}): Map<string, Json> {
  return new Map(
    Object.entries(definition).flatMap(([field, value]): [string, Json][] =>
      GROUPS.includes(field) && isObject(value)
        ? Object.entries(value).map(([part, inner]) => [`${field}.${part}`, inner])
        : [[field, value]],
    ),
  );
}

function changedFields(before?: object, after?: object): FieldChange[] {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  return keysOf(is, was)
    .filter((field) => !sameJson(was.get(field), is.get(field)))
    .map((field) => ({ field, before: was.get(field), after: is.get(field) }));
}

function changesAmong(kind: Change["kind"], before: object = {}, after: object = {}): Change[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return keysOf(is, was).flatMap((name) => {
    const fields = changedFields(was.get(name), is.get(name));
    const change = !was.has(name) ? "added" : is.has(name) ? "changed" : "removed";
    return fields.length > 0 ? { kind, name, change, fields } : [];
  });
}

/**
 * Notes whether a tool starts or stops asking for approval. Its method or effect can change that, as well as `confirm`.
 */
function withApproval(change: Change, before: Source | undefined, after: Source): Change {
  if (change.change !== "changed") return change;
  const { name } = change;
  const [asked, asks] = [before?.tools[name], after.tools[name]].map(
    (tool) => tool && !!confirmTextOf({ name, ...tool }),
  );
  return asked === asks ? change : { ...change, asks };
}

/** What differs: the agent first, then its tools, then the agents that it calls. With no `before`, all is new. */
export const changesBetween = (name: string, before: Source | undefined, after: Source): Change[] => [
  ...changesAmong("agent", before && { [name]: before.agent }, { [name]: after.agent }),
  ...changesAmong("tool", before?.tools, after.tools).map((change) => withApproval(change, before, after)),
  ...changesAmong("agent", before?.agents, after.agents),
];
