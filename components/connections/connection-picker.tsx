import { useState } from "react";
import { useConnections } from "../data/lists";
import { Picker } from "../ui/picker";
import { ConnectionDialog } from "./connection-dialog";

export function ConnectionPicker({ value, onChange }: { value: string | undefined; onChange(name: string): void }) {
  const [adding, setAdding] = useState(false);
  const options = useConnections().data?.map(({ name, baseUrl }) => ({ name, detail: baseUrl })) ?? [];
  return (
    <>
      <Picker
        value={value}
        options={options}
        placeholder="Choose a connection"
        actions={[{ label: "New connection…", onSelect: () => setAdding(true) }]}
        onChange={onChange}
      />
      {adding && <ConnectionDialog onSaved={onChange} onClose={() => setAdding(false)} />}
    </>
  );
}
