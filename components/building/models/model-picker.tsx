import { useState } from "react";
import { useModels } from "../../data/lists";
import { useCan } from "../../data/use-role";
import { Picker } from "../../ui/picker";
import { ModelDialog } from "./model-dialog";
import { useOpenAiOffer } from "./use-openai-offer";

export function ModelPicker({ value, onChange }: { value: string | undefined; onChange(name: string): void }) {
  const [adding, setAdding] = useState(false);
  const offer = useOpenAiOffer(onChange);
  const options =
    useModels().data?.map(({ name, model }) => ({ name, detail: model === name ? undefined : model })) ?? [];
  const actions = useCan("admin")
    ? [...(offer ? [offer] : []), { label: "New model…", onSelect: () => setAdding(true) }]
    : [];
  return (
    <>
      <Picker value={value} options={options} placeholder="Choose a model" actions={actions} onChange={onChange} />
      {adding && <ModelDialog onSaved={onChange} onClose={() => setAdding(false)} />}
    </>
  );
}
