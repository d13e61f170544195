import { isObject, type Json, type JsonObject, nestsDeeperThan, tryParseJson } from "../../core/json/json";
import { resolvePointer } from "../../core/json/json-pointer";
import { flatten } from "../../core/json/schema-node";
import { LIMITS } from "../../core/limits";
import { propertiesOf, requiredOf } from "../../core/tools/tool-rules";

const ANY_TYPE = ["string", "number", "boolean", "array", "object", "null"];

function typeOfValue(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return typeof value === "bigint" || Number.isInteger(value) ? "integer" : typeof value;
}

const choicesOf = (node: JsonObject): Json[] | undefined =>
  "const" in node ? [node.const as Json] : Array.isArray(node.enum) ? node.enum : undefined;

/** The alternatives that a schema offers, each without a union of its own. */
function alternativesOf(schema: Json | undefined, root: JsonObject): JsonObject[] {
  const alternatives: JsonObject[] = [];
  // A set, so that circular references end. The loop also visits the nodes that are added to it.
  const nodes = new Set([schema]);
  for (const node of nodes) {
    const { $ref, anyOf, oneOf, allOf, nullable, type, properties } = isObject(node) ? node : ({} as JsonObject);
    const union = anyOf ?? oneOf;
    if (nullable === true) alternatives.push({ type: "null" });
    if (type || properties) alternatives.push(flatten(node, root));
    else if (Array.isArray(union)) for (const member of union) nodes.add(member);
    else if (Array.isArray(allOf) && allOf.length === 1) nodes.add(allOf[0]);
    else if (typeof $ref === "string") nodes.add(resolvePointer(root, $ref));
    else alternatives.push(flatten(node, root));
  }
  return alternatives;
}

function takes(node: JsonObject, value: Json): boolean {
  const types = [node.type ?? choicesOf(node)?.map(typeOfValue) ?? (node.properties ? "object" : ANY_TYPE)].flat();
  const type = typeOfValue(value);
  return types.includes(type) || (type === "integer" && types.includes("number"));
}

/**
 * Converts a value to its schema's types, where that is lossless and unambiguous. Everything else is left for
 * validation to reject. `source` is the text that the value was parsed from.
 */
export function convertTo(root: JsonObject, written: Json, source: string): Json {
  // Parsing turns 2.0 into 2, and the text "2" would be another version number.
  const withFraction = new Set(source.match(/(?<![\d.])\d+(?=\.0+(?!\d))/g));

  function asOtherType(value: Json): Json | undefined {
    if (typeOfValue(value) === "integer") return withFraction.has(`${value}`.replace("-", "")) ? undefined : `${value}`;
    const parsed =
      typeof value === "string"
        ? tryParseJson(value.replace(/^(True|False)$/, (word) => word.toLowerCase()))
        : undefined;
    const usable = parsed !== null && parsed !== Infinity && parsed !== -Infinity;
    return usable ? parsed : undefined;
  }

  function convert(schema: Json | undefined, given: Json, depth: number): Json {
    const alternatives = alternativesOf(schema, root);
    const takers = (value: Json) => alternatives.filter((node) => takes(node, value));
    const other = takers(given).length > 0 ? undefined : asOtherType(given);
    const fits = other !== undefined && takers(other).length > 0 && !nestsDeeperThan(other, LIMITS.jsonDepth - depth);
    const value = fits ? other : given;
    const [node, another] = takers(value);
    if (!node || another) return value;

    if (typeof value === "string") return inListedCase(value, choicesOf(node));
    if (Array.isArray(value)) {
      const places = [node.prefixItems, node.items].find(Array.isArray) ?? [];
      return value.map((item, i) => convert(places[i] ?? node.items, item, depth + 1));
    }
    if (!isObject(value)) return value;
    const [properties, required] = [propertiesOf(node), requiredOf(node)];
    const fields = Object.entries(value).flatMap(([key, item]) => {
      const listed = Object.hasOwn(properties, key);
      const field = listed ? properties[key] : node.additionalProperties;
      const meansLeftOut =
        item === null &&
        listed &&
        !required.includes(key) &&
        !alternativesOf(field, root).some((each) => takes(each, null));
      return meansLeftOut ? [] : [[key, convert(field, item, depth + 1)]];
    });
    return Object.fromEntries(fields);
  }

  return convert(root, written, 0);
}

/** The enum value that differs from the text only in letter case, if there is exactly one. */
function inListedCase(text: string, choices: Json[] = []): Json {
  const alike = choices.filter((choice) => typeof choice === "string" && choice.toLowerCase() === text.toLowerCase());
  return alike.length === 1 ? (alike[0] as Json) : text;
}
