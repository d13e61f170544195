import type { ReplyDialect } from "../../../core/definitions/providers";
import { isObject, type JsonObject, sameJson } from "../../../core/json/json";
import { BUILT_IN, propertiesOf } from "../../../core/tools/tool-rules";
import { mapSchema } from "../../../platform/schema/map-schema";
import { ANY, DEFS, type Plain, type PlainRoot, plainSchema } from "./plain-schema";

const OPENAI_LIMITS = { properties: 5000, levels: 10, enumValues: 1000, characters: 120_000 };
const ANTHROPIC_LIMITS = { optional: 24, unions: 16 };
/** Limits the work on references that each lead to several more. */
const MAX_VISITS = 50_000;

/** A node at one place where it is used. `level` counts the objects and arrays around it. */
type Use = { node: Plain; level: number; recurs?: boolean };

const targetOf = ({ $ref = "" }: Plain, { $defs }: PlainRoot) => $defs?.[$ref.slice(DEFS.length)] ?? ANY;

const childrenOf = ({ properties = {}, items }: Plain) => [...Object.values(properties), items ?? []].flat();

const optionalOf = ({ properties = {}, required = [] }: Plain) =>
  Object.entries(properties).flatMap(([name, property]) => (required.includes(name) ? [] : property));

const total = (uses: Use[], count: (node: Plain) => number) => uses.reduce((sum, { node }) => sum + count(node), 0);

/** Every use of a node under `start`, following references. Undefined if there are too many. */
function usesOf(start: Plain, root: PlainRoot): Use[] | undefined {
  const uses: Use[] = [];
  function visit(node: Plain, level: number, within: string[]): void {
    const recurs = node.$ref !== undefined && within.includes(node.$ref);
    if (uses.push({ node, level, recurs }) > MAX_VISITS || recurs) return;
    if (node.$ref) visit(targetOf(node, root), level, [...within, node.$ref]);
    for (const member of node.anyOf ?? []) visit(member, level, within);
    for (const child of childrenOf(node)) visit(child, level + 1, within);
  }
  visit(start, 0, []);
  return uses.length > MAX_VISITS ? undefined : uses;
}

/** Hosted providers take only an object, in which every object lists all its properties. */
function closedUsesOf(root: PlainRoot): Use[] | undefined {
  const uses = root.type === "object" ? usesOf(root, root) : undefined;
  return uses?.some(({ node }) => node.additionalProperties) ? undefined : uses;
}

const withoutSizes = ({ minLength, maxLength, minItems, maxItems, ...node }: JsonObject) => node;

function closed(root: PlainRoot): JsonObject | undefined {
  const uses = closedUsesOf(root);
  if (!uses || uses.some(({ recurs }) => recurs)) return undefined;
  const fits =
    total(uses, (node) => optionalOf(node).length) <= ANTHROPIC_LIMITS.optional &&
    total(uses, ({ anyOf }) => (anyOf ? 1 : 0)) <= ANTHROPIC_LIMITS.unions;
  return fits ? mapSchema(root as JsonObject, withoutSizes) : undefined;
}

const commandsOf = (root: PlainRoot) => {
  const { command } = root.properties ?? {};
  return (command ? (command.anyOf ?? [command]) : []).filter(({ properties }) => properties?.name && properties.body);
};

/** The part of a reply that goes to the caller. */
function answerOf(root: PlainRoot): Plain {
  const commands = commandsOf(root);
  const finish = commands.find(({ properties }) => properties?.name?.enum?.includes(BUILT_IN.finish));
  return commands.length > 0 ? (finish?.properties?.body ?? {}) : root;
}

function withNullForOptional(node: JsonObject): JsonObject {
  const { properties, required = [] } = node as Plain;
  if (!properties) return node;
  const entries = Object.entries(properties).map(([name, property]) => [
    name,
    required.includes(name) ? property : { anyOf: [...(property.anyOf ?? [property]), { type: "null" }] },
  ]);
  return { ...node, properties: Object.fromEntries(entries), required: Object.keys(properties) };
}

/**
 * The strict dialect has no optional properties, so null means "left out". Returns undefined where that null could not
 * be removed again: in an input that accepts null, or in the answer.
 */
function strict(root: PlainRoot): JsonObject | undefined {
  const uses = closedUsesOf(root);
  if (!uses) return undefined;
  const takesNull = (property: Plain) =>
    usesOf(property, root)?.some(({ node, level }) => level === 0 && node.type === "null");
  const keepsNull =
    uses.some(({ node }) => optionalOf(node).some(takesNull)) ||
    usesOf(answerOf(root), root)?.some(({ node }) => optionalOf(node).length > 0);
  const namesOf = (node: Plain) => [...Object.keys(node.properties ?? {}), ...(node.enum ?? [])];
  const fits =
    uses.every(({ level }) => level <= OPENAI_LIMITS.levels) &&
    total(uses, ({ properties = {} }) => Object.keys(properties).length) <= OPENAI_LIMITS.properties &&
    total(uses, (node) => node.enum?.length ?? 0) <= OPENAI_LIMITS.enumValues &&
    total(uses, (node) => namesOf(node).join("").length) <= OPENAI_LIMITS.characters;
  if (keepsNull || !fits) return undefined;
  return mapSchema(root as JsonObject, (node) => withNullForOptional(withoutSizes(node)));
}

const DIALECTS: Record<ReplyDialect, (root: PlainRoot) => JsonObject | undefined> = {
  open: (root) => (root.$ref ? undefined : (root as JsonObject)),
  closed,
  strict,
};

/** Elsewhere `properties: {}` is a free-form object, but as the body of a command it is a tool without inputs. */
function withEmptyBodiesClosed(schema: JsonObject): JsonObject {
  const { command } = propertiesOf(schema);
  if (!isObject(command) || !Array.isArray(command.anyOf)) return schema;
  const anyOf = command.anyOf.filter(isObject).map((member) => {
    const { body } = propertiesOf(member);
    if (!isObject(body) || !sameJson(body.properties, {})) return member;
    return { ...member, properties: { ...propertiesOf(member), body: { additionalProperties: false, ...body } } };
  });
  return { ...schema, properties: { ...propertiesOf(schema), command: { ...command, anyOf } } };
}

const cache = new WeakMap<JsonObject, Partial<Record<ReplyDialect, JsonObject>>>();

/** The reply schema to send to a server. Undefined if the dialect could express it only by forbidding a valid reply. */
export function adaptReplySchema(schema: JsonObject, dialect: ReplyDialect): JsonObject | undefined {
  const variants = cache.get(schema) ?? {};
  if (!(dialect in variants)) {
    variants[dialect] = DIALECTS[dialect](plainSchema(withEmptyBodiesClosed(schema)));
    cache.set(schema, variants);
  }
  return variants[dialect];
}
