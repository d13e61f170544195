import { useState } from "react";
import type { Connection } from "@/lib/core/definitions/connection";
import { useConnections } from "../../data/lists";
import { useCan } from "../../data/use-role";
import { SharedTag } from "../../projects/shared-tag";
import { Picker } from "../../ui/forms/picker";
import { ConnectionDialog } from "./connection-dialog";

type Props = { kind?: Connection["kind"]; value: string | undefined; onChange(name: string): void };

export function ConnectionPicker({ kind = "http", value, onChange }: Props) {
  const [adding, setAdding] = useState(false);
  const options =
    useConnections()
      .data?.filter((one) => one.kind === kind)
      .map(({ name, baseUrl, shared }) => ({ name, mark: <SharedTag shared={shared} />, detail: baseUrl })) ?? [];
  const actions = useCan("admin") ? [{ label: "New connection…", onSelect: () => setAdding(true) }] : [];
  return (
    <>
      <Picker value={value} options={options} placeholder="Choose a connection" actions={actions} onChange={onChange} />
      {adding && <ConnectionDialog kind={kind} onSaved={onChange} onClose={() => setAdding(false)} />}
    </>
  );
}
