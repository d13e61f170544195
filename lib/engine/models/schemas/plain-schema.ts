import { isObject, type Json, type JsonObject, stringifyJson } from "../../../core/json/json";
import { resolvePointer } from "../../../core/json/json-pointer";
import { propertiesOf, requiredOf } from "../../../core/tools/tool-rules";

type Sizes = Partial<Record<"minLength" | "maxLength" | "minItems" | "maxItems", number>>;

/**
 * The subset of JSON Schema that every enforcing server reads in the same way. Each node has one type, union or `$ref`.
 */
export type Plain = Sizes & {
  $ref?: string;
  anyOf?: Plain[];
  type?: string;
  enum?: Json[];
  items?: Plain;
  properties?: Record<string, Plain>;
  required?: string[];
  additionalProperties?: boolean | Plain;
};

export type PlainRoot = Plain & { $defs?: Record<string, Plain> };

export const DEFS = "#/$defs/";

/** A grammar spells out each repetition, and llama.cpp refuses long ones. */
export const LONGEST_GRAMMAR_REPEAT = 1000;

/** Merging alternatives can multiply a schema's size. Beyond these limits, any value is allowed. */
const MAX_NODES = 20_000;
const MAX_DEPTH = 40;

/** Lists every type, because llama.cpp reads `{}` as "an object". */
export const ANY: Plain = { $ref: `${DEFS}any` };
const ANY_VALUE: Plain = {
  anyOf: [
    ...["string", "number", "boolean", "null"].map((type) => ({ type })),
    { type: "array", items: ANY },
    { type: "object", additionalProperties: true },
  ],
};

/** With one of these, an object may have properties that `properties` does not list. */
const OPENING = ["patternProperties", "unevaluatedProperties", "dependentSchemas", "dependencies", "then", "else"];
const SHAPING = [
  "$ref",
  "allOf",
  "anyOf",
  "oneOf",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "nullable",
  ...OPENING,
];

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

function union(members: Plain[]): Plain {
  const flat = members.flatMap((member) => member.anyOf ?? member);
  if (flat.length === 0 || flat.includes(ANY)) return ANY;
  return flat.length === 1 ? (flat[0] as Plain) : { anyOf: flat };
}

function enumOf(values: Json[]): Plain {
  const typeOf = (value: Json) => (value === null ? "null" : typeof value === "bigint" ? "number" : typeof value);
  const types = [...new Set(values.map(typeOf))];
  if (types.includes("object")) return ANY;
  return union(
    types.map((type) => (type === "null" ? { type } : { type, enum: values.filter((v) => typeOf(v) === type) })),
  );
}

const sizesOf = (node: JsonObject, keywords: (keyof Sizes)[]): Sizes =>
  Object.fromEntries(
    keywords.filter((key) => Number(node[key]) <= LONGEST_GRAMMAR_REPEAT).map((key) => [key, node[key]]),
  );

/**
 * Merges two schemas that a value must both match. Where they conflict either keyword will do, because the result only
 * needs to allow every valid value.
 */
function merged(a: JsonObject, b: JsonObject): JsonObject {
  const both = (x: Json | undefined, y: Json | undefined) => (x && y ? { allOf: [x, y] } : (x ?? y ?? true));
  const [first, second] = [propertiesOf(a), propertiesOf(b)];
  const own = (properties: JsonObject, name: string) =>
    Object.hasOwn(properties, name) ? properties[name] : undefined;
  const names = Object.keys({ ...first, ...second });
  return {
    ...a,
    ...b,
    ...((a.properties || b.properties) && {
      properties: Object.fromEntries(names.map((name) => [name, both(own(first, name), own(second, name))])),
    }),
    ...(isObject(a.items) && isObject(b.items) && { items: both(a.items, b.items) }),
    required: [...requiredOf(a), ...requiredOf(b)],
  };
}

/**
 * Rewrites a schema in the plain subset. The result allows every value that the original allows, except for unlisted
 * properties. Patterns and numeric bounds are left to validation, because a grammar would enforce a maximum of 100 by
 * turning 500 into 50.
 */
export function plainSchema(root: JsonObject): PlainRoot {
  const $defs: Record<string, Plain> = {};
  const names = new Map<string, string>();
  const merging = new Set<string>();
  let nodes = 0;

  function referenceTo(pointer: string, depth: number): Plain {
    let name = names.get(pointer);
    if (!name) {
      name = `d${names.size}`;
      names.set(pointer, name);
      $defs[name] = convert([resolvePointer(root, pointer)], depth);
    }
    return { $ref: DEFS + name };
  }

  /** The schema for a value that must match all the `parts`, as well as what has been merged into `base`. */
  function convert(parts: (Json | undefined)[], depth: number, base?: JsonObject): Plain {
    if (++nodes > MAX_NODES || depth > MAX_DEPTH) return ANY;
    const [part, ...rest] = parts.filter(isObject);
    if (!part) return base ? typed(base, depth + 1) : ANY;
    const { $ref, allOf, anyOf, oneOf, ...own } = part;
    const shaping = SHAPING.filter((keyword) => part[keyword]);
    const isAlone = !base && rest.length === 0 && shaping.length === 1;
    if (isAlone && typeof $ref === "string") return referenceTo($ref, depth + 1);

    if (typeof $ref === "string") {
      // Merging inlines the target of the `$ref`, which is impossible for a recursive schema.
      if (merging.has($ref)) return ANY;
      merging.add($ref);
      const plain = convert([resolvePointer(root, $ref), { ...part, $ref: null }, ...rest], depth + 1, base);
      merging.delete($ref);
      return plain;
    }

    const next = [...listOf(allOf), anyOf && oneOf && { oneOf }, ...rest];
    const addsNothing = isAlone && (allOf ?? anyOf ?? oneOf) && !own.type;
    const known = addsNothing ? undefined : base ? merged(base, own) : own;
    const alternatives = listOf(anyOf ?? oneOf);
    if (alternatives.length === 0) return convert(next, depth + (next.some(isObject) ? 1 : 0), known);
    return union(alternatives.map((alternative) => convert([alternative, ...next], depth + 1, known)));
  }

  function typed(node: JsonObject, depth: number): Plain {
    const values = "const" in node ? [node.const as Json] : listOf(node.enum);
    if (values.length > 0) return enumOf(values);
    const implied = node.properties ? "object" : node.items ? "array" : [];
    const types = [node.type ?? implied].flat().map(String);
    if (node.nullable === true && types.length > 0) types.push("null");
    return union(
      [...new Set(types)].map((type): Plain => {
        if (type === "object") return objectOf(node, depth);
        if (type === "string") return { type, ...sizesOf(node, ["minLength", "maxLength"]) };
        if (type !== "array") return { type };
        const items = node.prefixItems ? ANY : convert([node.items], depth);
        return { type, items, ...sizesOf(node, ["minItems", "maxItems"]) };
      }),
    );
  }

  function objectOf(node: JsonObject, depth: number): Plain {
    const listed = propertiesOf(node);
    const required = [...new Set(requiredOf(node))];
    const names = [...new Set([...Object.keys(listed), ...required])].filter((name) => listed[name] !== false);
    const { additionalProperties: others = Object.keys(listed).length === 0 } = node;
    const opened = OPENING.some((keyword) => node[keyword]);
    return {
      type: "object",
      properties: Object.fromEntries(names.map((name) => [name, convert([listed[name]], depth)])),
      required,
      additionalProperties: opened || (isObject(others) ? convert([others], depth) : others === true),
    };
  }

  // The empty base makes `convert` follow a `$ref`, so the root is never a reference.
  const plain = convert([root], 0, {});
  if (stringifyJson([plain, $defs]).includes(`"${ANY.$ref}"`)) $defs.any = ANY_VALUE;
  return Object.keys($defs).length > 0 ? { ...plain, $defs } : plain;
}
