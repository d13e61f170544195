import { LRUCache } from "lru-cache";
import { isObject, type Json, type JsonObject } from "../../core/json/json";
import { resolvePointer } from "../../core/json/json-pointer";
import type { Snapshot } from "../../core/run/snapshot";
import { BUILT_IN } from "../../core/tools/tool-rules";
import { mapSchema } from "../../platform/schema/map-schema";
import type { Describable } from "./tools/describe";
import { typeNameOf } from "./tools/names";

const TEXT = { type: "string" };
/** Without a length limit, a small model writes its whole answer here and runs out of tokens before the command. */
const PLAN = { type: "string", maxLength: 120 };

const exactly = (properties: JsonObject): JsonObject => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/**
 * Copies a schema for use inside another, and moves its `$ref` targets into `definitions`. Descriptions are removed,
 * because the prompt already has them and some providers charge for the schema too.
 */
function embedded(root: JsonObject, definitions: JsonObject): JsonObject {
  const names = new Map<Json | undefined, string>();
  const copyOf = (schema: Json | undefined): JsonObject =>
    mapSchema(isObject(schema) ? withoutDefinitions(schema) : {}, (node) => {
      const { $ref, description, title, examples, default: _, ...rest } = withoutDefinitions(node);
      return typeof $ref === "string" ? { ...rest, $ref: `#/$defs/${nameOf(resolvePointer(root, $ref))}` } : rest;
    });
  function nameOf(target: Json | undefined): string {
    const known = names.get(target);
    if (known) return known;
    const name = `d${Object.keys(definitions).length}`;
    names.set(target, name);
    // Reserve the name first, because the copy may refer to it or add more definitions.
    definitions[name] = {};
    definitions[name] = copyOf(target);
    return name;
  }
  return copyOf(root);
}

const withoutDefinitions = ({ $defs, definitions, $schema, $id, ...schema }: JsonObject): JsonObject => schema;

function commandsSchema({ outputSchema }: Snapshot, tools: Describable[]): JsonObject {
  const $defs: JsonObject = {};
  const command = (name: string, body: JsonObject) => exactly({ name: { type: "string", enum: [name] }, body });
  const anyOf = [
    ...tools.map((tool) => command(typeNameOf(tool), { type: "object", ...embedded(tool.schema, $defs) })),
    command(BUILT_IN.finish, exactly({ answer: outputSchema ? embedded(outputSchema, $defs) : TEXT })),
    command(BUILT_IN.askUser, exactly({ question: TEXT })),
  ];
  const reply = exactly({ thoughts: exactly({ plan: PLAN }), command: { anyOf } });
  return Object.keys($defs).length > 0 ? { ...reply, $defs } : reply;
}

// Wire formats adapt a schema once per object, so the same tools must give the same object.
const schemas = new WeakMap<Snapshot, LRUCache<string, JsonObject>>();

/** The schema for the text of the next reply, given the tools that the model is offered. */
export function replySchemaOf(snapshot: Snapshot, offered: Describable[]): JsonObject | undefined {
  if (snapshot.promptVersion === 1) return undefined;
  if (snapshot.protocol === "native") return snapshot.outputSchema;
  const cache = schemas.get(snapshot) ?? new LRUCache<string, JsonObject>({ max: 20 });
  const key = offered.map(({ name }) => name).join("/");
  const schema = cache.get(key) ?? commandsSchema(snapshot, offered);
  schemas.set(snapshot, cache.set(key, schema));
  return schema;
}
