import { isObject, type Json, sameJson } from "@/lib/core/json/json";

/** A field of a response. The items of a list are merged into one set of fields. */
export type ResponseField = { name: string; path: string; isList: boolean; example: Json; children: ResponseField[] };

const MAX_DEPTH = 8;
const MAX_ITEMS = 200;

export function fieldsOf(values: Json[], parent = "", depth = 0): ResponseField[] {
  const objects = depth < MAX_DEPTH ? values.flat().slice(0, MAX_ITEMS).filter(isObject) : [];
  return [...new Set(objects.flatMap(Object.keys))].map((name) => {
    const found = objects.filter((object) => Object.hasOwn(object, name)).map((object) => object[name] as Json);
    const path = `${parent}/${encodeURIComponent(name)}`;
    return {
      name,
      path,
      isList: found.some(Array.isArray),
      example: found[0] ?? null,
      children: fieldsOf(found, path, depth + 1),
    };
  });
}

const leafFieldsOf = (fields: ResponseField[]): ResponseField[] =>
  fields.flatMap((field) => (field.children.length > 0 ? leafFieldsOf(field.children) : field));

export const leavesOf = (fields: ResponseField[]): string[] => leafFieldsOf(fields).map(({ path }) => path);

/**
 * For each field of a trimmed result, the path of its source in the response. A custom expression may have moved a
 * field out of its parent object.
 */
export function keptPathsOf(response: Json, trimmed: Json): string[] {
  const leaves = leafFieldsOf(fieldsOf([response])).sort((a, b) => a.path.length - b.path.length);
  return leafFieldsOf(fieldsOf([trimmed])).flatMap(({ path, example }) => {
    const alike = leaves.filter((leaf) => leaf.path.endsWith(path));
    const source = alike.length === 1 ? alike[0] : alike.find((leaf) => sameJson(leaf.example, example));
    return source?.path ?? [];
  });
}

function reference(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name) && !["and", "or", "in", "true", "false", "null", "function"].includes(name))
    return name;
  return name.includes("`") || name === "" ? `$lookup($, ${JSON.stringify(name)})` : `\`${name}\``;
}

function objectOf(fields: ResponseField[], kept: Set<string>): string {
  const members = fields
    .filter((field) => leavesOf([field]).some((leaf) => kept.has(leaf)))
    .map(
      ({ name, children, isList }) =>
        `${JSON.stringify(name)}: ${children.length > 0 ? mapped(reference(name), children, isList, kept) : reference(name)}`,
    );
  return `{ ${members.join(", ")} }`;
}

// Without the brackets, JSONata would unwrap a list of one item.
const mapped = (source: string, fields: ResponseField[], isList: boolean, kept: Set<string>) =>
  isList ? `[${source}.${objectOf(fields, kept)}]` : `${source}.${objectOf(fields, kept)}`;

/** JSONata that keeps the ticked fields, in the response's own shape, and nothing else. */
export const expressionFor = (response: Json, kept: Set<string>): string =>
  Array.isArray(response)
    ? `[$map($, function($item) { $item.${objectOf(fieldsOf([response]), kept)} })]`
    : objectOf(fieldsOf([response]), kept);
