import { skipToken, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { STATUSES } from "@/lib/core/run/run-state";
import { queries } from "../../data/api";
import { formatTime } from "../../ui/format";
import { Field, Select } from "../../ui/forms/field";
import { STATUS_LOOKS } from "../../ui/status";
import { FilterBar, TimeFilters, TypedFilter, withValue } from "./filter-controls";
import { VIA_LABELS } from "./run-origin";
import { type FilterProps, NO_FILTER } from "./use-run-filter";

const ERRORS = {
  "": "All runs",
  any: "Any error",
  tool_error: "A tool failed",
  unusable_reply: "An unusable reply",
  step_limit: "Step limit reached",
  repeated_failure: "Repeated failures",
};

const KINDS = { "": "All but tests", run: "Real runs", fork: "Forks", rehearsal: "Rehearsals", test: "Tests" };

export const draftLabel = ({ firstRunAt }: { firstRunAt: string }) => `Draft of ${formatTime(firstRunAt)}`;

/** A version is chosen by its number, and a draft by its snapshot. */
function VersionFilter({ filter: { agent, version, snapshot }, change }: FilterProps) {
  const input = agent ? { name: agent } : skipToken;
  const options = (useQuery(queries.history.snapshots.queryOptions({ input })).data?.items ?? []).map(
    (each): [string, string] =>
      each.version
        ? [`version/${each.version}`, `Version ${each.version}`]
        : [`snapshot/${each.snapshot}`, draftLabel(each)],
  );
  const value = version ? `version/${version}` : snapshot && `snapshot/${snapshot}`;
  return (
    <Field label="Version" className="w-28">
      <Select
        value={value}
        options={withValue([["", "All"], ...options], value, version ? `Version ${version}` : "A draft")}
        onChange={(option) => {
          const [key = "", chosen] = option.split("/");
          change({ version: "", snapshot: "", ...(key && { [key]: chosen }) });
        }}
      />
    </Field>
  );
}

export function RunFilters({ filter, change }: FilterProps) {
  const { agent, startedBy } = filter;
  const toolList = useId();
  const { agents = [], tools = [], starters = [] } = useQuery(queries.history.choices.queryOptions()).data ?? {};
  return (
    <FilterBar onClear={Object.keys(filter).length > 0 ? () => change(NO_FILTER) : undefined}>
      <Field label="Text" className="min-w-36 flex-1">
        <TypedFilter placeholder="Message, answer or input" value={filter.text} onChange={(text) => change({ text })} />
      </Field>
      <Field label="Agent" className="w-33">
        <Select
          value={agent}
          options={withValue([["", "All"], ...agents.map((name): [string, string] => [name, name])], agent)}
          onChange={(name) => change({ agent: name, version: "", snapshot: "" })}
        />
      </Field>
      {(agent || filter.version || filter.snapshot) && <VersionFilter filter={filter} change={change} />}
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
          {tools.map((name) => (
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
      <Field label="Channel" className="w-28">
        <Select<string> value={filter.via} options={{ "": "Any", ...VIA_LABELS }} onChange={(via) => change({ via })} />
      </Field>
      <Field label="Started by" className="w-28">
        <Select
          value={startedBy}
          options={withValue(
            [["", "Anyone"], ...starters.map(({ id, name }): [string, string] => [id, name])],
            startedBy,
          )}
          onChange={(id) => change({ startedBy: id })}
        />
      </Field>
      <Field label="User" className="w-40">
        <TypedFilter placeholder="ID or email" value={filter.user} onChange={(user) => change({ user, issuer: "" })} />
      </Field>
      <TimeFilters {...filter} change={change} />
    </FilterBar>
  );
}
