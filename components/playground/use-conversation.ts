import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, type StoredAgent } from "../data/api";
import { useRun } from "../data/use-run";

/** The playground's conversation with an agent. It is remembered, so closing the browser loses nothing. */
export function useConversation({ id: agentId, name: agent }: StoredAgent) {
  const client = useQueryClient();
  const storageKey = `conversation/${agentId}`;
  const [id, setId] = useState(() => localStorage.getItem(storageKey) ?? undefined);
  const { data: runIds = [], isLoading } = useQuery({
    queryKey: ["conversation", id],
    enabled: id !== undefined,
    queryFn: async () =>
      (await api.history.list({ agent, conversation: id, limit: 1000 })).items.map((run) => run.id).reverse(),
  });
  return {
    id: runIds.length > 0 ? id : undefined,
    runIds,
    isLoading,
    latest: useRun(runIds.at(-1)),
    add(run: { id: string; conversation: string }) {
      client.setQueryData(["conversation", run.conversation], [...new Set([...runIds, run.id])]);
      localStorage.setItem(storageKey, run.conversation);
      setId(run.conversation);
    },
    restart() {
      localStorage.removeItem(storageKey);
      setId(undefined);
    },
  };
}

export type Conversation = ReturnType<typeof useConversation>;
