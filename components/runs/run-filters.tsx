import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { STATUSES } from "@/lib/core/run-state";
import { queries } from "../data/api";
import { useAgents, useTools } from "../data/lists";
import { DateTimeControl } from "../schema/value-controls";
import { Button } from "../ui/button";
import { Field, Input, Select } from "../ui/field";
import { moment } from "../ui/format";
import { STATUS_LOOKS } from "../ui/status";
import { type FilterProps, NO_FILTER } from "./use-run-filter";

const TYPING_MS = 250;

const ERRORS = {
  "": "Any or none",
  any: "Any error",
  tool_error: "A tool failed",
  unusable_reply: "An unusable reply",
  step_limit: "Step limit reached",
  repeated_failure: "Kept failing",
};

const KINDS = { "": "All but tests", run: "Real runs", fork: "Forks", rehearsal: "Rehearsals", test: "Tests" };

export const snapshotLabel = ({ version, firstRunAt }: { version: number | null; firstRunAt: string }) =>
  version ? `Version ${version}` : `Draft of ${moment(firstRunAt)}`;

/** A value from a link may not be among the options, and must still show. */
const withValue = (options: [string, string][], value = ""): [string, string][] =>
  options.some(([option]) => option === value) ? options : [...options, [value, value]];

/** Reports its text once typing pauses. */
function TypedFilter({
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
  return <Input type="search" {...props} value={typed ?? value} onChange={setTyped} />;
}

export function RunFilters({ filter, change }: FilterProps) {
  const { agent } = filter;
  const toolList = useId();
  const agents = useAgents().data?.map(({ name }): [string, string] => [name, name]) ?? [];
  const tools = useTools().data ?? [];
  const snapshots =
    useQuery(queries.history.snapshots.queryOptions({ input: { name: agent ?? "" }, enabled: Boolean(agent) })).data
      ?.items ?? [];
  const setTime = (key: "from" | "to") => (picked: unknown) =>
    change({ [key]: picked ? new Date(String(picked)).toISOString() : "" });
  return (
    <search className="flex shrink-0 items-end gap-2 overflow-x-auto border-b px-4 py-2.5 *:shrink-0">
      <Field label="Text" className="min-w-36 flex-1">
        <TypedFilter placeholder="Message, answer or input" value={filter.text} onChange={(text) => change({ text })} />
      </Field>
      <Field label="Agent" className="w-33">
        <Select
          value={agent}
          options={withValue([["", "All"], ...agents], agent)}
          onChange={(name) => change({ agent: name, snapshot: "" })}
        />
      </Field>
      {(agent || filter.snapshot) && (
        <Field label="Version" className="w-24">
          <Select
            value={filter.snapshot}
            options={withValue(
              [["", "All"], ...snapshots.map((each): [string, string] => [each.snapshot, snapshotLabel(each)])],
              filter.snapshot,
            )}
            onChange={(snapshot) => change({ snapshot })}
          />
        </Field>
      )}
      <Field label="Status" className="w-27">
        <Select<string>
          value={filter.status}
          options={[["", "Any"], ...STATUSES.map((status): [string, string] => [status, STATUS_LOOKS[status].label])]}
          onChange={(status) => change({ status })}
        />
      </Field>
      <Field label="Tool" className="w-34">
        <TypedFilter placeholder="Any" list={toolList} value={filter.tool} onChange={(tool) => change({ tool })} />
        <datalist id={toolList}>
          {tools.slice(0, 1000).map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Field>
      <Field label="Error" className="w-30">
        <Select
          value={filter.error}
          options={withValue(Object.entries(ERRORS), filter.error)}
          onChange={(error) => change({ error })}
        />
      </Field>
      <Field label="Kind" className="w-30">
        <Select<string> value={filter.kind} options={KINDS} onChange={(kind) => change({ kind })} />
      </Field>
      <Field label="From" className="w-49">
        <DateTimeControl value={filter.from} onChange={setTime("from")} />
      </Field>
      <Field label="Until" className="w-49">
        <DateTimeControl value={filter.to} onChange={setTime("to")} />
      </Field>
      <Button
        look="quiet"
        icon={X}
        className="px-2!"
        disabled={Object.keys(filter).length === 0}
        onClick={() => change(NO_FILTER)}
      >
        Clear
      </Button>
    </search>
  );
}
