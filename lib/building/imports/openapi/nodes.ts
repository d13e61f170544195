import { isObject, type Json, type JsonObject } from "../../../core/json/json";
import { resolvePointer } from "../../../core/json/json-pointer";

// Real documents are often slightly invalid, so a node of the wrong type is read as empty.

export const objectIn = (node: Json | undefined): JsonObject => (isObject(node) ? node : {});

export const listIn = (node: Json | undefined): Json[] => (Array.isArray(node) ? node : []);

export const textIn = (node: Json | undefined): string =>
  typeof node === "string" || typeof node === "number" ? String(node) : "";

const MARKUP = /<\/?(p|br|hr|b|i|u|em|strong|sub|sup|code|pre|blockquote|a|ul|ol|li|div|span|h\d)(\s[^<>]*)?\/?>/gi;
const BETWEEN_CELLS = /<\/t[dh]>\s*<t[dh](\s[^<>]*)?>/gi;
const TABLE_MARKUP = /<(\/?(?:table|thead|tbody|tfoot|tr|th|td))(\s[^<>]*)?>\s*/gi;

/** Descriptions may be HTML, whose tags would only cost tokens. */
export const proseIn = (node: Json | undefined): string =>
  textIn(node)
    .replace(BETWEEN_CELLS, " | ")
    .replace(TABLE_MARKUP, (_, tag: string) => (/^\/(tr|table)$/i.test(tag) ? "\n" : ""))
    .replace(MARKUP, (_, tag: string) => (/^(p|br|hr|li|div)$/i.test(tag) ? " " : ""))
    .trim();

export class OutsideReference extends Error {
  constructor(readonly ref: string) {
    super(`It refers to another file, ${ref}, and files and URLs are never loaded.`);
  }
}

/** OpenAPI 3.1 lets a reference name a schema by its `$id` or `$anchor`. */
function byIdentifier(document: JsonObject, ref: string): Json | undefined {
  const [id, fragment = ""] = ref.split("#");
  const schemas = Object.values(objectIn(objectIn(document.components).schemas)).map(objectIn);
  const scope = id ? schemas.filter(({ $id }) => textIn($id).replace(/#$/, "") === id) : schemas;
  if (fragment === "" || fragment.startsWith("/"))
    return id && scope[0] ? resolvePointer(scope[0], `#${fragment}`) : undefined;
  const anchored = (node: Json): Json[] =>
    typeof node !== "object" || node === null
      ? []
      : objectIn(node).$anchor === fragment
        ? [node]
        : Object.values(node).flatMap(anchored);
  return anchored(scope)[0];
}

export function targetOf(document: JsonObject, ref: string): Json {
  const target = resolvePointer(document, ref) ?? byIdentifier(document, ref);
  if (target !== undefined) return target;
  throw ref.startsWith("#") ? new Error(`It refers to ${ref}, which the document lacks.`) : new OutsideReference(ref);
}

const MAX_HOPS = 50;

/** Follows `$ref`s to the object itself. Fields beside a `$ref` override the target's. */
export function resolved(document: JsonObject, node: Json | undefined, hops = 0): JsonObject {
  const { $ref, ...own } = objectIn(node);
  if (typeof $ref !== "string") return own;
  if (hops > MAX_HOPS) throw new Error(`Its reference ${$ref} leads in a circle.`);
  return { ...resolved(document, targetOf(document, $ref), hops + 1), ...own };
}
