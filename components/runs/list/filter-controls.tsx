import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { DateTimeControl } from "../../schema/value-controls";
import { Button } from "../../ui/button";
import { Field, Input, Select } from "../../ui/forms/field";

const TYPING_MS = 250;

/** A value from a link may not be among the options, and must still show. */
export const withValue = (options: [string, string][], value = "", label = value): [string, string][] =>
  options.some(([option]) => option === value) ? options : [...options, [value, label]];

/** A text filter that calls `onChange` when typing pauses or the field loses focus. */
export function TypedFilter({
  value = "",
  onChange,
  ...props
}: {
  value?: string;
  list?: string;
  placeholder: string;
  onChange(text: string): void;
}) {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === value) return setTyped(undefined);
    const timer = setTimeout(() => onChange(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, value, onChange]);
  // Report on blur: a delayed change after a click on a link would cancel that navigation.
  const reportNow = () => typed !== undefined && onChange(typed);
  return <Input type="search" {...props} value={typed ?? value} onChange={setTyped} onBlur={reportNow} />;
}

type Period = { from?: string; to?: string };
type PeriodProps = Period & { change(changes: Period): void };

const HOUR_MS = 3600_000;

/** To the minute, since seconds do not fit in the From field. */
const hoursAgo = (hours: number) => new Date(new Date().setSeconds(0, 0) - hours * HOUR_MS).toISOString();

/** By their length in hours. */
const RECENT = { 24: "Last 24 hours", 168: "Last 7 days", 720: "Last 30 days" };

/** A shortcut that sets From to a fixed time, so that a shared link keeps its start. */
function RecentPeriod({ from, to, change }: PeriodProps) {
  const hours = from && !to ? String(Math.round((Date.now() - Date.parse(from)) / HOUR_MS)) : "";
  const value = hours in RECENT ? hours : (from || to) && "custom";
  return (
    <Field label="Period" className="w-34">
      <Select
        value={value}
        options={withValue([["", "Any"], ...Object.entries(RECENT)], value, "Custom")}
        onChange={(chosen) => change({ from: chosen && hoursAgo(Number(chosen)), to: "" })}
      />
    </Field>
  );
}

export function TimeFilters({ from, to, change }: PeriodProps) {
  const setTime = (key: keyof Period) => (picked: unknown) =>
    change({ [key]: picked ? new Date(String(picked)).toISOString() : "" });
  return (
    <>
      <RecentPeriod from={from} to={to} change={change} />
      <Field label="From" className="w-49">
        <DateTimeControl value={from} onChange={setTime("from")} />
      </Field>
      <Field label="Until" className="w-49">
        <DateTimeControl value={to} onChange={setTime("to")} />
      </Field>
    </>
  );
}

/** Without `onClear` there is nothing to clear. */
export const FilterBar = ({ onClear, children }: { onClear?(): void; children: ReactNode }) => (
  <search className="flex shrink-0 items-end gap-2 overflow-x-auto border-b px-4 py-2.5 *:shrink-0 lg:flex-wrap">
    {children}
    <Button look="quiet" icon={X} className="px-2!" disabled={!onClear} onClick={onClear}>
      Clear
    </Button>
  </search>
);
