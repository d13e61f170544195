import { useState } from "react";
import { asText, type Json, sameJson, stringifyJson, tryParseJson } from "@/lib/core/json/json";
import { withAsciiForms } from "@/lib/core/text/spelling";
import { Checkbox, Input, Select, TextArea, useTypedText } from "../ui/forms/field";

/** An empty control means undefined. A control changes its value only when the user edits it. */
export type ControlProps<Value = Json> = {
  value: Value | undefined;
  required?: boolean;
  placeholder?: string;
  onChange(value: Json | undefined): void;
};

export function ChoiceControl({ choices, value, required, onChange }: ControlProps & { choices: Json[] }) {
  const chosen = choices.findIndex((choice) => sameJson(choice, value));
  const labelOf = (choice: Json) => (typeof choice === "boolean" ? (choice ? "Yes" : "No") : asText(choice));
  const options: [string, string][] = [
    ["", required ? "Choose…" : "Not set"],
    ...choices.map((choice, i): [string, string] => [String(i), labelOf(choice)]),
  ];
  return (
    <Select
      required={required}
      value={chosen < 0 ? "" : String(chosen)}
      options={options}
      onChange={(i) => onChange(i === "" ? undefined : choices[Number(i)])}
    />
  );
}

export function ChoicesControl({ choices, value = [], onChange }: ControlProps<Json[]> & { choices: Json[] }) {
  const others = (choice: Json) => value.filter((item) => !sameJson(item, choice));
  return (
    <div className="flex flex-wrap gap-x-4">
      {choices.map((choice) => (
        <Checkbox
          key={asText(choice)}
          value={others(choice).length < value.length}
          onChange={(ticked) => onChange(ticked ? [...value, choice] : others(choice))}
        >
          {asText(choice)}
        </Checkbox>
      ))}
    </div>
  );
}

/** Invalid JSON is passed on as a string, so that the server reports the field instead of the value being dropped. */
function parseTyped(text: string): Json | undefined {
  const parsed = tryParseJson(text);
  return parsed === undefined && text.trim() ? text : parsed;
}

/** An Arabic keyboard has its own digits and decimal mark, and a Chinese one types 。 for a point. */
const parseNumeric = (text: string) => parseTyped(withAsciiForms(text).replace(/[٫。]/, "."));

const showTyped = (value: Json | undefined) => (value === undefined ? "" : stringifyJson(value, 2));

/**
 * Edits a value as JSON text. Used for numbers, so that no digit is lost, and for values that have no other control.
 */
export function JsonControl({ value, numeric, onChange, ...props }: ControlProps & { numeric?: boolean }) {
  const parse = numeric ? parseNumeric : parseTyped;
  const [text, setText] = useTypedText(showTyped(value), parse, showTyped);
  function type(typed: string) {
    setText(typed);
    onChange(parse(typed));
  }
  return numeric ? (
    <Input dir="ltr" inputMode="decimal" {...props} value={text} onChange={type} />
  ) : (
    <TextArea rows={1} className="font-mono text-xs" {...props} placeholder="JSON" value={text} onChange={type} />
  );
}

const MINUTE = 60_000;

/**
 * Formats a time in the viewer's time zone. Before about 1900, offsets include seconds. ISO offsets cannot, so those
 * are dropped.
 */
function toLocalTime(value: string | undefined): string {
  const at = new Date(value ?? "");
  if (Number.isNaN(at.getTime())) return "";
  const local = new Date(at.getTime() - Math.trunc(at.getTimezoneOffset()) * MINUTE);
  return local.toISOString().slice(0, local.getUTCSeconds() ? 19 : 16);
}

function withLocalOffset(picked: string): string | undefined {
  if (!picked) return undefined;
  const ahead = -Math.trunc(new Date(picked).getTimezoneOffset());
  const offset = `${ahead < 0 ? "-" : "+"}${new Date(Math.abs(ahead) * MINUTE).toISOString().slice(11, 16)}`;
  return `${picked.length > 16 ? picked : `${picked}:00`}${offset}`;
}

/**
 * Shows a time in the viewer's time zone, and sends it with that offset. While focused, it shows what is typed: a year
 * passes through 0002, 0020 and 0202, and setting the value then would clear the field.
 */
export function DateTimeControl({ value, required, onChange }: ControlProps<string>) {
  const [typed, setTyped] = useState<string>();
  const shown = typed ?? toLocalTime(value);
  return (
    <Input
      type="datetime-local"
      step={shown.length > 16 ? 1 : 60}
      // A form is not sent with a year that is half typed.
      min="1000-01-01T00:00"
      max="9999-12-31T23:59"
      required={required}
      value={shown}
      onChange={(picked) => {
        setTyped(picked);
        if (!picked.startsWith("0")) onChange(withLocalOffset(picked));
      }}
      onBlur={({ target }) => target.validity.valid && setTyped(undefined)}
    />
  );
}
