import { isObject, type Json, type JsonObject } from "../../core/json/json";
import { resolvePointer } from "../../core/json/json-pointer";
import { propertiesOf, requiredOf } from "../../core/tools/tool-rules";

const ABOUT_OTHER_INPUTS = ["additionalProperties", "unevaluatedProperties", "patternProperties"];

/** The subschemas that describe the same object as `node`. A `$ref` that cannot be resolved gives `true`. */
function branchesOf(node: JsonObject, root: JsonObject): (Json | undefined)[] {
  const { $ref, allOf, anyOf, oneOf, dependentSchemas, dependencies } = node;
  const dependent = [dependentSchemas, dependencies].filter(isObject).flatMap(Object.values);
  const target = typeof $ref === "string" ? (resolvePointer(root, $ref) ?? true) : undefined;
  return [target, allOf, anyOf, oneOf, node.if, node.then, node.else, dependent].flat();
}

function allBranchesOf(root: JsonObject): Set<Json | undefined> {
  const all = new Set<Json | undefined>([root]);
  // The loop also visits the nodes that are added to the set.
  for (const node of all) if (isObject(node)) for (const branch of branchesOf(node, root)) all.add(branch);
  return all;
}

/** The names that a schema requires, but does not define in any branch. */
export function undefinedRequiredOf(root: JsonObject): string[] {
  const described = new Set(
    [...allBranchesOf(root)].filter(isObject).flatMap((node) => Object.keys(propertiesOf(node))),
  );
  return requiredOf(root).filter((name) => !described.has(name));
}

function collect(root: JsonObject): Set<string> | undefined {
  if (ABOUT_OTHER_INPUTS.some((keyword) => keyword in root)) return undefined;
  const all = allBranchesOf(root);
  const nodes = [...all].filter(isObject);
  const allowsOthers = all.has(true) || nodes.some((node) => ABOUT_OTHER_INPUTS.some((keyword) => node[keyword]));
  if (allowsOthers || !nodes.some(({ properties }) => isObject(properties))) return undefined;
  return new Set(nodes.flatMap((node) => [...Object.keys(propertiesOf(node)), ...requiredOf(node)]));
}

const listed = new WeakMap<JsonObject, Set<string> | undefined>();

/**
 * The inputs that a schema names in any branch. Undefined if it lists none, or has its own rule for unlisted inputs.
 */
export function listedInputsOf(schema: JsonObject): Set<string> | undefined {
  if (!listed.has(schema)) listed.set(schema, collect(schema));
  return listed.get(schema);
}
