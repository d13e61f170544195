import { useState } from "react";
import { asText, type Json, sameJson, stringifyJson, tryParseJson } from "@/lib/core/json/json";
import { plain } from "@/lib/core/text/spelling";
import { Checkbox, Input, Select, TextArea, useTypedText } from "../ui/field";

/** An empty control stands for no value. A control changes its value only when it is edited. */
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

/** Text that is not JSON is passed on as text, so that the server refuses it by name rather than it being dropped. */
function parseTyped(text: string): Json | undefined {
  const parsed = tryParseJson(text);
  return parsed === undefined && text.trim() ? text : parsed;
}

/** An Arabic keyboard has its own digits and decimal mark, and a Chinese one types 。 for a point. */
const parseNumeric = (text: string) => parseTyped(plain(text).replace(/[٫。]/, "."));

const showTyped = (value: Json | undefined) => (value === undefined ? "" : stringifyJson(value, 2));

/** For numbers, which keep every digit this way, and for whatever no other control can show. */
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

/** A moment on the viewer's clock. Before about 1900 that clock is seconds off UTC, which the offset cannot say. */
function onViewersClock(value: string | undefined): string {
  const at = new Date(value ?? "");
  if (Number.isNaN(at.getTime())) return "";
  const local = new Date(at.getTime() - Math.trunc(at.getTimezoneOffset()) * MINUTE);
  return local.toISOString().slice(0, local.getUTCSeconds() ? 19 : 16);
}

function withViewersOffset(picked: string): string | undefined {
  if (!picked) return undefined;
  const ahead = -Math.trunc(new Date(picked).getTimezoneOffset());
  const offset = `${ahead < 0 ? "-" : "+"}${new Date(Math.abs(ahead) * MINUTE).toISOString().slice(11, 16)}`;
  return `${picked.length > 16 ? picked : `${picked}:00`}${offset}`;
}

/**
 * Shown on the viewer's clock, and sent with the viewer's offset, so both mean the same instant. While it has the focus it
 * shows what is typed: a year passes through 0002, 0020 and 0202, and setting the value meanwhile would clear the field.
 */
export function DateTimeControl({ value, required, onChange }: ControlProps<string>) {
  const [typed, setTyped] = useState<string>();
  const shown = typed ?? onViewersClock(value);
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
        if (!picked.startsWith("0")) onChange(withViewersOffset(picked));
      }}
      onBlur={({ target }) => target.validity.valid && setTyped(undefined)}
    />
  );
}
