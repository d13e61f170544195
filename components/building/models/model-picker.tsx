import { useState } from "react";
import { useModels } from "../../data/lists";
import { useCan } from "../../data/use-role";
import { SharedTag } from "../../projects/shared-tag";
import { Picker } from "../../ui/forms/picker";
import { ModelDialog } from "./model-dialog";
import { useAddOpenAi } from "./use-add-openai";

export function ModelPicker({ value, onChange }: { value: string | undefined; onChange(name: string): void }) {
  const [adding, setAdding] = useState(false);
  const addOpenAi = useAddOpenAi(onChange);
  const options =
    useModels().data?.map(({ name, model, shared }) => ({
      name,
      mark: <SharedTag shared={shared} />,
      detail: model === name ? undefined : model,
    })) ?? [];
  const actions = useCan("admin")
    ? [...(addOpenAi ? [addOpenAi] : []), { label: "New model…", onSelect: () => setAdding(true) }]
    : [];
  return (
    <>
      <Picker value={value} options={options} placeholder="Choose a model" actions={actions} onChange={onChange} />
      {adding && <ModelDialog onSaved={onChange} onClose={() => setAdding(false)} />}
    </>
  );
}
