import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schedule } from "@/lib/core/definitions/trigger";
import { queries } from "../../data/api";
import { useDebounced } from "../../data/use-debounced";
import { Checkbox, Field, Input, Select, TextArea } from "../../ui/forms/field";
import { Picker } from "../../ui/forms/picker";
import { Callout } from "../../ui/states";
import { cronOf, PRESETS, type Preset, presetOf } from "./presets";

/** Shows the times in the schedule's time zone. */
export function NextTimes({ times = [], timeZone }: { times?: string[]; timeZone: string }) {
  if (times.length === 0) return null;
  const { format } = new Intl.DateTimeFormat("en-GB", {
    timeZone,
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
  return <p className="text-xs text-muted">Next: {times.map((time) => format(new Date(time))).join(" · ")}</p>;
}

type Props = { schedule: Schedule; edit(patch: Partial<Schedule>): void };

type Option = [string, string];

const REPEATS = [...Object.keys(PRESETS).map((preset): Option => [preset, preset]), ["", "Cron expression"] as Option];

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].map(
  (weekday, i): Option => [String((i + 1) % 7), weekday],
);

// A day after the 28th would skip the shorter months.
const DAYS = [
  ...Array.from({ length: 28 }, (_, i): Option => [`${i + 1}`, `Day ${i + 1}`]),
  ["L", "The last day"] as Option,
];

function Repeat({ schedule, edit }: Props) {
  const [choice, setChoice] = useState(() => presetOf(schedule.cron));
  function choose(change: Partial<typeof choice>) {
    const chosen = { ...choice, ...change };
    setChoice(chosen);
    if (chosen.preset && chosen.time) edit({ cron: cronOf(chosen.preset, chosen) });
  }
  const has = (placeholder: string) => choice.preset && PRESETS[choice.preset].includes(placeholder);
  return (
    <div className="flex flex-wrap gap-3 *:min-w-32 *:flex-1">
      <Field label="Repeat">
        <Select value={choice.preset} options={REPEATS} onChange={(preset) => choose({ preset: preset as Preset })} />
      </Field>
      {has("w") && (
        <Field label="On">
          <Select value={choice.weekday} options={WEEKDAYS} onChange={(weekday) => choose({ weekday })} />
        </Field>
      )}
      {has("d") && (
        <Field label="On">
          <Select value={choice.day} options={DAYS} onChange={(day) => choose({ day })} />
        </Field>
      )}
      {has("t") && (
        <Field label="At">
          <Input required type="time" value={choice.time} onChange={(time) => choose({ time })} />
        </Field>
      )}
      {!choice.preset && (
        <Field label="Expression" hint="Minute, hour, day, month, weekday">
          <Input required className="font-mono" value={schedule.cron} onChange={(cron) => edit({ cron })} />
        </Field>
      )}
    </div>
  );
}

function Preview({ schedule }: Pick<Props, "schedule">) {
  const input = { cron: useDebounced(schedule.cron), timeZone: schedule.timeZone };
  const { data, error } = useQuery(queries.triggers.preview.queryOptions({ input, placeholderData: keepPreviousData }));
  if (error) return <Callout tone="waiting">{error.message}</Callout>;
  return (
    <div role="status" className="min-h-13 rounded-md bg-hover px-2.5 py-2">
      <p>{data?.sentence}</p>
      <NextTimes times={data?.next} timeZone={schedule.timeZone} />
    </div>
  );
}

export function TimeZoneField({ value, onChange }: { value: string; onChange(timeZone: string): void }) {
  const options = [...new Set([value, "UTC", ...Intl.supportedValuesOf("timeZone")])].map((name) => ({ name }));
  return (
    <Field label="Time zone">
      <Picker placeholder="Time zone" value={value} options={options} onChange={onChange} />
    </Field>
  );
}

export function ScheduleFields({ schedule, edit }: Props) {
  return (
    <>
      <Field label="Message" hint="What the agent is asked each time.">
        <TextArea
          required
          placeholder="Look for orders that are late, and tell their customers."
          value={schedule.message}
          onChange={(message) => edit({ message })}
        />
      </Field>
      <Repeat schedule={schedule} edit={edit} />
      <TimeZoneField value={schedule.timeZone} onChange={(timeZone) => edit({ timeZone })} />
      <Preview schedule={schedule} />
      <Checkbox value={schedule.overlap} onChange={(overlap) => edit({ overlap })}>
        Start a run even if the previous run has not ended
      </Checkbox>
    </>
  );
}
