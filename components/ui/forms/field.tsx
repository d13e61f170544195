import clsx from "clsx";
import { type ComponentProps, createContext, type ReactNode, useContext, useId, useState } from "react";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string }>({});

/** The props that link a control to the label and hint of its Field. */
export const useFieldProps = () => useContext(FieldContext);

type FieldProps = {
  label: string;
  hint?: ReactNode;
  /** Puts the hint beside the label, for a long form in a small space. */
  compact?: boolean;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
};

export function Field({ label, hint, compact, aside, className, children }: FieldProps) {
  const id = useId();
  const hintText = hint && (
    <p id={`${id}-hint`} dir="auto" className="text-xs text-muted wrap-anywhere">
      {hint}
    </p>
  );
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <div className="flex items-baseline justify-between gap-2">
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-2">
          <label htmlFor={id} className="text-xs font-medium wrap-anywhere">
            <bdi>{label}</bdi>
          </label>
          {compact && hintText}
        </div>
        {aside && <div className="flex shrink-0 self-center">{aside}</div>}
      </div>
      <FieldContext value={{ id, "aria-describedby": hint ? `${id}-hint` : undefined }}>{children}</FieldContext>
      {!compact && hintText}
    </div>
  );
}

type Control<Tag extends "input" | "textarea" | "select", Value> = Omit<ComponentProps<Tag>, "onChange" | "value"> & {
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
};

export function Input({ value = "", onChange, className, ...props }: Control<"input", string>) {
  return (
    <input
      dir="auto"
      autoComplete="off"
      {...useFieldProps()}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className={clsx("control", className)}
      {...props}
    />
  );
}

export function TextArea({ value = "", onChange, className, rows = 2, ...props }: Control<"textarea", string>) {
  return (
    <textarea
      dir="auto"
      rows={rows}
      {...useFieldProps()}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      style={{ minHeight: `calc(${rows}lh + 0.85rem)` }}
      className={clsx("control field-sizing-content max-h-80 resize-none", className)}
      {...props}
    />
  );
}

export const CodeArea = (props: Control<"textarea", string>) => (
  <TextArea dir="ltr" spellCheck={false} className="font-mono text-xs" {...props} />
);

/**
 * The text of a control whose value is parsed from text. The typed text, such as "1." on the way to "1.5", stays on
 * screen as long as it parses to the current value.
 */
export function useTypedText<Value>(shown: string, parse: (text: string) => Value, show: (value: Value) => string) {
  const [typed, setTyped] = useState(shown);
  return [show(parse(typed)) === shown ? typed : shown, setTyped] as const;
}

const parseNumber = (text: string) => (text === "" ? undefined : Number(text));

export function NumberInput({ value, onChange, ...props }: Control<"input", number | undefined>) {
  const [text, setText] = useTypedText(String(value ?? ""), parseNumber, (number) => String(number ?? ""));
  return (
    <Input
      type="number"
      step="any"
      min={0}
      {...props}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(parseNumber(typed));
      }}
    />
  );
}

type SelectProps<Value extends string> = Control<"select", Value> & {
  options: Partial<Record<Value, string>> | [Value, string][];
};

export function Select<Value extends string>({ value, onChange, options, className, ...props }: SelectProps<Value>) {
  const entries = Array.isArray(options) ? options : (Object.entries(options) as [Value, string][]);
  return (
    <select
      {...useFieldProps()}
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value as Value)}
      className={clsx("control chevron truncate", className)}
      {...props}
    >
      {entries.map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({ value, onChange, children, className, ...props }: Control<"input", boolean>) {
  return (
    <label className={clsx("inline-flex min-h-6 items-center gap-2", className)}>
      <input
        type="checkbox"
        checked={value ?? false}
        onChange={(event) => onChange(event.target.checked)}
        className="size-3.5 shrink-0"
        {...props}
      />
      {children}
    </label>
  );
}

const parseLines = (text: string) => [...new Set(text.split("\n").filter((line) => line.trim()))];
const showLines = (lines: string[]) => lines.join("\n");

type LinesInputProps = Omit<ComponentProps<"textarea">, "value" | "onChange"> & {
  lines: string[];
  onChange(lines: string[]): void;
};

/** A list of texts, one on each line. */
export function LinesInput({ lines, onChange, ...props }: LinesInputProps) {
  const [text, setText] = useTypedText(showLines(lines), parseLines, showLines);
  return (
    <TextArea
      {...props}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(parseLines(typed));
      }}
    />
  );
}

export function FileInput({ accept, onChange }: { accept: string; onChange(file: File): void }) {
  return (
    <input
      type="file"
      accept={accept}
      {...useFieldProps()}
      onChange={({ target }) => target.files?.[0] && onChange(target.files[0])}
      className="rounded-md border border-dashed border-edge p-2 text-muted file:me-3 file:min-h-7 file:rounded-md file:bg-hover file:px-3 file:font-medium file:text-ink"
    />
  );
}
