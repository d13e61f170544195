import { Cloud, Laptop } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import type { ProviderId } from "@/lib/core/definitions/providers";
import { listed } from "@/lib/core/text/words";
import { ModelDialog } from "../building/models/model-dialog";
import { useAddOpenAi } from "../building/models/use-add-openai";
import { api } from "../data/api";
import { useModels, useWorkspace } from "../data/lists";
import { useAction } from "../data/use-action";
import { useCan } from "../data/use-role";
import { Button } from "../ui/button";
import { Picker } from "../ui/forms/picker";

/** Prompts the user to replace the scripted demo with a real model. Shown while any sample uses the demo. */
export function FirstModel() {
  const { samplesOnDemo = [], demoModels = [] } = useWorkspace().data ?? {};
  const real = useModels().data?.filter(({ name }) => !demoModels.includes(name));
  const [provider, setProvider] = useState<ProviderId>();
  const move = useAction((model: string) => api.workspace.moveSamples({ model }), {
    onDone: ({ agents }, model) => toast(`${listed(agents)} now ${agents.length === 1 ? "runs" : "run"} on ${model}.`),
  });
  const addOpenAi = useAddOpenAi(move.mutate);
  const administers = useCan("admin");
  if (!real || samplesOnDemo.length === 0) return null;

  const [only, another] = real;
  return (
    <section
      aria-label="Real answers"
      className="flex shrink-0 flex-wrap items-center gap-x-6 gap-y-2 border-b bg-sunken px-4 py-3"
    >
      <div className="min-w-60 flex-1">
        <h2 className="font-medium">The samples run on a scripted demo, which is not AI</h2>
        <p className="text-muted">
          {only
            ? "Move them to one of your models for real answers."
            : administers
              ? "Add a model, and they move to it. A hosted one needs an API key; a local one needs Ollama or llama.cpp."
              : "For real answers, ask an admin to add a model."}
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        {another ? (
          <div className="w-56">
            <Picker value={undefined} options={real} placeholder="Move the samples to…" onChange={move.mutate} />
          </div>
        ) : only ? (
          <Button busy={move.isPending} onClick={() => move.mutate(only.name)}>
            Move the samples to {only.name}
          </Button>
        ) : (
          administers && (
            <>
              {addOpenAi && <Button onClick={addOpenAi.onSelect}>{addOpenAi.label}</Button>}
              <Button icon={Cloud} onClick={() => setProvider("openai")}>
                Add a hosted model
              </Button>
              <Button icon={Laptop} onClick={() => setProvider("ollama")}>
                Add a local model
              </Button>
            </>
          )
        )}
      </div>
      {provider && <ModelDialog provider={provider} onSaved={move.mutate} onClose={() => setProvider(undefined)} />}
    </section>
  );
}
