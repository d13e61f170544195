import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/core/json/json";
import { flatten, typeOf } from "@/lib/core/json/schema-node";
import { count } from "@/lib/core/text/words";
import { propertiesOf, requiredOf } from "@/lib/core/tools/tool-rules";
import { Disclosure } from "../../ui/layout";

type Props = {
  schema: JsonObject;
  root?: JsonObject /** A response marks its optional fields instead of its required ones. */;
  isResponse?: boolean;
};

const listOf = (value: Json | undefined) => (Array.isArray(value) ? value : []);

const membersOf = (schema: JsonObject, root: JsonObject) =>
  listOf(schema.anyOf ?? schema.oneOf).map((member) => flatten(member, root));

function typeText(given: Json | undefined, root: JsonObject, depth = 0): string {
  const schema = flatten(given, root);
  const values = schema.const === undefined ? listOf(schema.enum) : [schema.const];
  if (values.length > 0) return values.map((value) => stringifyJson(value)).join(" | ");
  // A schema may refer to itself.
  if (depth > 2) return "any";
  const members = membersOf(schema, root).map((member) => typeText(member, root, depth + 1));
  if (members.length > 0) return [...new Set(members)].join(" | ");
  if (typeOf(schema) !== "array") return [schema.type ?? typeOf(schema) ?? "any"].flat().join(" | ");
  const item = typeText(schema.items, root, depth + 1);
  return item.includes(" | ") ? `(${item})[]` : `${item}[]`;
}

/** The objects with named fields that a schema allows: itself, the members of a union, or the items of a list or map. */
export function shapesOf(given: Json | undefined, root: JsonObject, depth = 0): JsonObject[] {
  const schema = flatten(given, root);
  if (Object.keys(propertiesOf(schema)).length > 0) return [schema];
  const inner = [...membersOf(schema, root), schema.items, schema.additionalProperties].filter(isObject);
  return depth > 2 ? [] : inner.flatMap((member) => shapesOf(member, root, depth + 1));
}

/** Labels a member of a union by its discriminator field. */
function labelOf(shape: JsonObject): string {
  const fields = Object.entries(propertiesOf(shape));
  const [name, tag] = fields.find(([, field]) => isObject(field) && field.const !== undefined) ?? [];
  return isObject(tag) ? `${name}: ${stringifyJson(tag.const)}` : count(fields.length, "field");
}

function Shapes({ schema, root = schema, isResponse }: Props) {
  return [...shapesOf(schema, root).entries()].map(([place, shape]) => (
    <Disclosure key={place} label={labelOf(shape)}>
      <div className="border-s ps-3">
        <Fields schema={shape} root={root} isResponse={isResponse} />
      </div>
    </Disclosure>
  ));
}

export function Fields({ schema, root = schema, isResponse }: Props) {
  const [shape = {}, another] = shapesOf(schema, root);
  if (another) return <Shapes schema={schema} root={root} isResponse={isResponse} />;
  return (
    <ul className="divide-y">
      {Object.entries(propertiesOf(shape)).map(([name, given]) => {
        const field = flatten(given, root);
        const required = requiredOf(shape).includes(name);
        const nullable = isObject(given) && membersOf(given, root).some(({ type }) => type === "null");
        return (
          <li key={name} className="py-1.5 text-xs">
            <p className="flex flex-wrap items-baseline gap-x-2">
              <code className="font-mono font-medium">{name}</code>
              <span className="font-mono text-muted wrap-anywhere">
                {typeText(field, root)}
                {nullable && !field.anyOf && " | null"}
              </span>
              {required && !isResponse && <span className="text-accent">required</span>}
              {!required && isResponse && <span className="text-muted">optional</span>}
              {field.default !== undefined && !isResponse && (
                <span className="text-muted">default {stringifyJson(field.default)}</span>
              )}
            </p>
            {typeof field.description === "string" && <Prose text={field.description} />}
            <Shapes schema={field} root={root} isResponse={isResponse} />
          </li>
        );
      })}
    </ul>
  );
}

/** Text in which backticks mark code. */
export const Prose = ({ text }: { text: string }) => (
  <p className="mt-0.5 text-muted">
    {[...text.split("`").entries()].map(([place, part]) =>
      place % 2 === 0 ? (
        part
      ) : (
        <code key={place} className="font-mono text-xs text-ink">
          {part}
        </code>
      ),
    )}
  </p>
);
