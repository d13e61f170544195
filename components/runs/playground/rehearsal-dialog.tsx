import { useState } from "react";
import type { Fault, Staging } from "@/lib/core/run/events";
import { listed } from "@/lib/core/text/words";
import { FormDialog } from "../../ui/dialog";
import { Checkbox, NumberInput, Select, TextArea } from "../../ui/forms/field";
import { SearchBox } from "../../ui/layout";

export type Rehearsal = Pick<Staging, "faults" | "byHand">;

const LISTED = 12;

const BEHAVIOURS = {
  real: "Works as usual",
  timeout: "Times out",
  status: "Fails with a status",
  empty: "Returns nothing",
  value: "Returns a given value",
};

const BLANK: Record<keyof typeof BEHAVIOURS, Fault | undefined> = {
  real: undefined,
  timeout: { kind: "timeout" },
  status: { kind: "status", status: 500 },
  empty: { kind: "empty" },
  value: { kind: "value", text: "" },
};

/** Returns an empty string if nothing is rehearsed. */
export function rehearsalInWords({ faults = {}, byHand }: Rehearsal): string {
  const staged = Object.entries(faults).map(
    ([tool, fault]) =>
      `${tool} ${fault.kind === "status" ? `fails with ${fault.status}` : BEHAVIOURS[fault.kind].toLowerCase()}`,
  );
  return listed(byHand ? ["you are the model", ...staged] : staged);
}

function FaultRow({
  tool,
  fault,
  onChange,
}: {
  tool: string;
  fault: Fault | undefined;
  onChange(fault: Fault | undefined): void;
}) {
  return (
    <li className="flex flex-col gap-1.5 border-t py-1.5">
      <div className="flex items-center gap-2">
        <bdi className="flex-1 truncate font-mono text-xs">{tool}</bdi>
        {fault?.kind === "status" && (
          <NumberInput
            required
            aria-label={`Status of ${tool}`}
            min={400}
            max={599}
            step={1}
            className="w-18!"
            value={fault.status || undefined}
            onChange={(status = 0) => onChange({ ...fault, status })}
          />
        )}
        <Select<keyof typeof BEHAVIOURS>
          aria-label={`What ${tool} does`}
          className="w-44!"
          value={fault?.kind ?? "real"}
          options={BEHAVIOURS}
          onChange={(kind) => onChange(BLANK[kind])}
        />
      </div>
      {fault?.kind === "status" && (
        <TextArea
          rows={1}
          aria-label={`Body of ${tool}'s failure`}
          placeholder="The response's body, if any"
          className="font-mono text-xs"
          value={fault.body}
          onChange={(body) => onChange({ ...fault, body })}
        />
      )}
      {fault?.kind === "value" && (
        <TextArea
          aria-label={`What ${tool} returns`}
          placeholder="Text or JSON, as the API would send it"
          className="font-mono text-xs"
          value={fault.text}
          onChange={(text) => onChange({ ...fault, text })}
        />
      )}
    </li>
  );
}

type Props = { tools: string[]; rehearsal: Rehearsal; onChange(rehearsal: Rehearsal): void; onClose(): void };

export function RehearsalDialog({ tools, rehearsal, onChange, onClose }: Props) {
  const [faults, setFaults] = useState(new Map(Object.entries(rehearsal.faults ?? {})));
  const [byHand, setByHand] = useState(rehearsal.byHand);
  const [search, setSearch] = useState("");
  const found = tools.filter((tool) => tool.toLowerCase().includes(search.toLowerCase()));
  function setFault(tool: string, fault: Fault | undefined) {
    const changed = new Map(faults);
    if (fault) changed.set(tool, fault);
    else changed.delete(tool);
    setFaults(changed);
  }
  function apply() {
    onChange({ faults: faults.size > 0 ? Object.fromEntries(faults) : undefined, byHand: byHand || undefined });
    onClose();
  }
  return (
    <FormDialog
      title="Rehearse"
      text="Simulate tool failures and results to see what the agent does. A rehearsed tool is not called, but the others are. This starts a new chat."
      submit="Rehearse"
      onSubmit={apply}
      onClose={onClose}
    >
      <div>
        <Checkbox className="font-medium" value={byHand} onChange={setByHand}>
          Be the model
        </Checkbox>
        <p className="ps-5.5 text-xs text-muted">You read the prompt and pick each command. It needs no key.</p>
      </div>
      {tools.length > LISTED && (
        <SearchBox label="Search the agent's tools" className="w-full" value={search} onChange={setSearch} />
      )}
      <ul>
        {[...new Set([...found.slice(0, LISTED), ...faults.keys()])].map((tool) => (
          <FaultRow key={tool} tool={tool} fault={faults.get(tool)} onChange={(fault) => setFault(tool, fault)} />
        ))}
      </ul>
    </FormDialog>
  );
}
