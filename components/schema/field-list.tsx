import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import type { JsonObject } from "@/lib/core/json/json";
import { propertiesOf, requiredOf } from "@/lib/core/tools/tool-rules";
import { Button, IconButton } from "../ui/button";
import { Checkbox, Input, LinesInput, Select, TextArea } from "../ui/forms/field";
import {
  asSchema,
  FIELD_TYPES,
  type FieldType,
  fieldTypeOf,
  hiddenKeywords,
  withChoices,
  withDescription,
  withField,
  withFieldRenamed,
  withNewField,
  withoutField,
  withRequired,
  withType,
} from "./field-edits";

/** A field that was renamed, or without `to`, removed. */
export type FieldMove = { from: string; to?: string };

type Props = { schema: JsonObject; onChange(schema: JsonObject): void };

type ListProps = {
  schema: JsonObject;
  /** Names that no field may take, though the schema does not have them. */
  reserved?: string[];
  onChange(schema: JsonObject, move?: FieldMove): void;
};

const TYPE_OPTIONS = Object.entries(FIELD_TYPES).map(([type, { label }]): [FieldType, string] => [
  type as FieldType,
  label,
]);

function TypeSelect({ schema, label, onChange }: Props & { label: string }) {
  const type = fieldTypeOf(schema);
  // Remembers the schema of each type, so that switching to another type and back keeps the fields or choices.
  const previous = useRef<Partial<Record<FieldType, JsonObject>>>({});
  function choose(chosen: FieldType) {
    if (type) previous.current[type] = schema;
    onChange(withType(schema, chosen, previous.current[chosen]));
  }
  if (!type && hiddenKeywords(schema).length > 0)
    return <span className="w-32 shrink-0 px-2 text-muted">Set in JSON</span>;
  const options: [FieldType | "", string][] = type ? TYPE_OPTIONS : [["", "Anything"], ...TYPE_OPTIONS];
  return (
    <Select<FieldType | "">
      aria-label={label}
      className="w-32! shrink-0"
      value={type}
      options={options}
      onChange={(chosen) => chosen && choose(chosen)}
    />
  );
}

/** What a type needs beyond its name: choices, the type of a list's items, or a group's fields. */
function TypeDetails({ schema, name, onChange }: Props & { name: string }) {
  const type = fieldTypeOf(schema);
  const hidden = hiddenKeywords(schema);
  const items = asSchema(schema.items);
  const setItems = (changed: JsonObject) => onChange({ ...schema, items: changed });
  return (
    <>
      {Array.isArray(schema.enum) && (
        <LinesInput
          aria-label={`Choices of ${name}`}
          placeholder="The choices, one on each line"
          className="font-mono text-xs"
          lines={schema.enum.map(String)}
          onChange={(choices) => onChange(withChoices(schema, choices))}
        />
      )}
      {type === "array" && !Array.isArray(schema.items) && (
        <>
          <div className="flex items-center gap-2 text-xs text-muted">
            Each item is{" "}
            <span className="text-sm text-ink">
              <TypeSelect label={`Type of each ${name}`} schema={items} onChange={setItems} />
            </span>
          </div>
          <TypeDetails name={`each ${name}`} schema={items} onChange={setItems} />
        </>
      )}
      {type === "object" && (
        <div className="ms-1 border-s-2 ps-3 pt-1">
          <FieldList schema={schema} parent={name} onChange={(changed) => onChange(changed)} />
        </div>
      )}
      {hidden.length > 0 && <p className="text-xs text-muted">Also in the JSON: {hidden.join(", ")}</p>}
    </>
  );
}

function FieldRow({ schema: group, name, reserved = [], onChange }: ListProps & { name: string }) {
  // Holds a typed name that cannot be used yet. A name of only digits would sort its row, and the cursor, to the top.
  const [typed, setTyped] = useState<string>();
  const field = asSchema(propertiesOf(group)[name]);
  const setField = (changed: JsonObject) => onChange(withField(group, name, changed));
  const isTaken = (other: string) =>
    other !== name && (Object.hasOwn(propertiesOf(group), other) || reserved.includes(other));
  function rename(to: string, finished = false) {
    const usable = to !== "" && !isTaken(to) && (finished || ![name, to].some((text) => /^\d+$/.test(text)));
    setTyped(usable || finished ? undefined : to);
    if (usable) onChange(withFieldRenamed(group, name, to), { from: name, to });
  }
  return (
    <li className="flex flex-col gap-1.5 border-b pb-3">
      <div className="flex flex-wrap items-center gap-1.5">
        <Input
          aria-label={`Name of ${name}`}
          aria-invalid={typed !== undefined && isTaken(typed)}
          className="w-24! flex-1 font-mono text-xs"
          value={typed ?? name}
          onChange={rename}
          onBlur={() => typed !== undefined && rename(typed, true)}
        />
        <TypeSelect label={`Type of ${name}`} schema={field} onChange={setField} />
        <Checkbox
          aria-label={`${name} is required`}
          className="ps-1 text-xs"
          value={requiredOf(group).includes(name)}
          onChange={(required) => onChange(withRequired(group, name, required))}
        >
          Required
        </Checkbox>
        <IconButton
          small
          label={`Remove ${name}`}
          icon={X}
          onClick={() => onChange(withoutField(group, name), { from: name })}
        />
      </div>
      {typed && isTaken(typed) && <p className="text-xs text-failed">Another field has that name.</p>}
      <TextArea
        rows={1}
        aria-label={`Description of ${name}`}
        placeholder="What it is, with an example"
        value={typeof field.description === "string" ? field.description : ""}
        onChange={(text) => setField(withDescription(field, text))}
      />
      <TypeDetails name={name} schema={field} onChange={setField} />
    </li>
  );
}

export function FieldList({ schema, parent, reserved, onChange }: ListProps & { parent?: string }) {
  return (
    <div className="flex flex-col items-start gap-3">
      <ul className="flex w-full flex-col gap-3 empty:hidden">
        {Object.keys(propertiesOf(schema)).map((name, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row must keep its focus while its name is typed.
          <FieldRow key={place} schema={schema} name={name} reserved={reserved} onChange={onChange} />
        ))}
      </ul>
      <Button small icon={Plus} onClick={() => onChange(withNewField(schema, reserved))}>
        {parent ? `Add a field to ${parent}` : "Add a field"}
      </Button>
    </div>
  );
}
