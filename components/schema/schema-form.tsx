import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { asText, isObject, type Json, type JsonObject } from "@/lib/core/json/json";
import { flatten, typeOf } from "@/lib/core/json/schema-node";
import { propertiesOf, requiredOf } from "@/lib/core/tools/tool-rules";
import { Button, IconButton } from "../ui/button";
import { browserTimeZone } from "../ui/format";
import { Field, Input, TextArea } from "../ui/forms/field";
import { ChoiceControl, ChoicesControl, type ControlProps, DateTimeControl, JsonControl } from "./value-controls";

type Place = { root: JsonObject; schema: JsonObject };

const MAX_CHECKBOXES = 12;

function Group({
  label,
  hint,
  aside,
  children,
}: {
  label: string;
  hint: string;
  aside?: ReactNode;
  children: ReactNode;
}) {
  return (
    <fieldset className="relative min-w-0">
      <legend className="mb-1 text-xs font-medium">
        <bdi>{label}</bdi>
      </legend>
      {aside && <div className="absolute -top-6.5 right-0">{aside}</div>}
      {children}
      {hint && (
        <p dir="auto" className="mt-1 text-xs text-muted">
          {hint}
        </p>
      )}
    </fieldset>
  );
}

const Indented = ({ children }: { children: ReactNode }) => (
  <div className="flex flex-col gap-3 border-s-2 ps-3">{children}</div>
);

function Items({ root, schema, label, value = [], onChange }: Place & ControlProps<Json[]> & { label: string }) {
  const item = flatten(schema.items, root);
  const blank = { object: {}, array: [], string: "" }[typeOf(item) ?? ""] ?? null;
  return (
    <Indented>
      {[...value.entries()].map(([i, entry]) => (
        <Value
          key={i}
          root={root}
          schema={item}
          required
          label={`${label} ${i + 1}`}
          value={entry}
          onChange={(changed) => onChange(value.with(i, changed === undefined ? blank : changed))}
          aside={
            <IconButton
              small
              label={`Remove ${label} ${i + 1}`}
              icon={X}
              onClick={() => onChange(value.toSpliced(i, 1))}
            />
          }
        />
      ))}
      <Button
        small
        icon={Plus}
        className="w-fit"
        aria-label={`Add to ${label}`}
        onClick={() => onChange([...value, blank])}
      >
        Add
      </Button>
    </Indented>
  );
}

function scalarControl(schema: JsonObject, { value, ...props }: ControlProps): ReactNode {
  const type = typeOf(schema);
  if (Array.isArray(schema.enum)) return <ChoiceControl choices={schema.enum} value={value} {...props} />;
  if (type === "boolean") return <ChoiceControl choices={[true, false]} value={value} {...props} />;
  if (type === "number" || type === "integer") return <JsonControl numeric value={value ?? undefined} {...props} />;
  if (type !== "string" || typeof (value ?? "") !== "string") return <JsonControl value={value} {...props} />;

  const text = typeof value === "string" ? value : undefined;
  const setText = (typed: string) => props.onChange(typed || undefined);
  if (schema.format === "date-time" && (!text || !Number.isNaN(Date.parse(text))))
    return <DateTimeControl value={text} {...props} />;
  if (schema.format === "date") return <Input type="date" {...props} value={text} onChange={setText} />;
  return (
    <TextArea rows={1} {...props} required={props.required && text === undefined} value={text} onChange={setText} />
  );
}

function Value({
  root,
  schema,
  label,
  aside,
  value,
  required,
  onChange,
}: Place & ControlProps & { label: string; aside?: ReactNode }) {
  const type = typeOf(schema);
  const hint = [schema.description, schema.format === "date-time" && `(${browserTimeZone()})`]
    .filter(Boolean)
    .join(" ");
  const absent = value === undefined || value === null;

  if (type === "object" && schema.properties && (absent || isObject(value))) {
    const remove = !required && !absent && (
      <IconButton small label={`Remove ${label}`} icon={X} onClick={() => onChange(undefined)} />
    );
    return (
      <Group label={label} hint={hint} aside={aside ?? remove}>
        {/* Groups open on request, since a schema may refer to itself. */}
        {absent ? (
          <Button small icon={Plus} onClick={() => onChange({})}>
            Fill in {label}
          </Button>
        ) : (
          <Indented>
            <Fields root={root} schema={schema} value={value as JsonObject} onChange={onChange} />
          </Indented>
        )}
      </Group>
    );
  }
  if (type === "array" && isObject(schema.items) && !schema.prefixItems && (absent || Array.isArray(value))) {
    const choices = flatten(schema.items, root).enum;
    const list = absent ? undefined : (value as Json[]);
    return (
      <Group label={label} hint={hint} aside={aside}>
        {Array.isArray(choices) && choices.length <= MAX_CHECKBOXES ? (
          <ChoicesControl choices={choices} value={list} onChange={onChange} />
        ) : (
          <Items root={root} schema={schema} label={label} value={list} onChange={onChange} />
        )}
      </Group>
    );
  }
  const placeholder = value === null ? "null" : schema.default === undefined ? undefined : asText(schema.default);
  return (
    <Field
      compact
      label={label}
      hint={hint}
      aside={aside ?? (!required && <span className="text-xs text-muted">Optional</span>)}
    >
      {scalarControl(schema, { value, required: required && value !== null, placeholder, onChange })}
    </Field>
  );
}

/** Uses only the field's own title. A title behind a `$ref` names the type, which two fields may share. */
const titleOf = (field: Json | undefined) =>
  isObject(field) && typeof field.title === "string" ? field.title : undefined;

function Fields({ root, schema, value, onChange }: Place & { value: JsonObject; onChange(value: JsonObject): void }) {
  const properties = propertiesOf(schema);
  // What the schema does not list is shown too: a person must see everything that they approve.
  const names = [...new Set([...Object.keys(properties), ...Object.keys(value)])];
  function set(name: string, changed: Json | undefined) {
    const { [name]: _, ...others } = value;
    onChange(changed === undefined ? others : { ...value, [name]: changed });
  }
  return names.map((name) => (
    <Value
      key={name}
      root={root}
      schema={flatten(properties[name], root)}
      label={titleOf(properties[name]) ?? name}
      required={requiredOf(schema).includes(name)}
      value={Object.hasOwn(value, name) ? value[name] : undefined}
      onChange={(changed) => set(name, changed)}
    />
  ));
}

/** A typed form for any input schema. The server validates what it yields. */
export function SchemaForm({
  schema,
  value,
  onChange,
}: {
  schema: JsonObject;
  value: JsonObject;
  onChange(value: JsonObject): void;
}) {
  return (
    <div className="flex flex-col gap-2.5 empty:hidden">
      <Fields root={schema} schema={flatten(schema, schema)} value={value} onChange={onChange} />
    </div>
  );
}
