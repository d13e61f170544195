import { api } from "../../data/api";
import { useModels, useWorkspace } from "../../data/lists";
import { useAction } from "../../data/use-action";

/** The one-click way to add OpenAI, for as long as the server has a key for it and no such model exists. */
export function useAddOpenAi(onAdded?: (name: string) => void) {
  const hasKey = useWorkspace().data?.hasOpenAiKey;
  const lacksModel = useModels().data?.every(({ provider }) => provider !== "openai");
  const add = useAction(() => api.models.addFromEnvironment(), { onDone: ({ name }) => onAdded?.(name) });
  return hasKey && lacksModel ? { label: "Add OpenAI from OPENAI_API_KEY", onSelect: () => add.mutate() } : undefined;
}
