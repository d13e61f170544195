import { useQuery, useQueryClient } from "@tanstack/react-query";
import type { UserDetails } from "@/lib/core/users";
import { api, type StoredAgent } from "../../data/api";
import { useStored } from "../../data/storage";
import { useRun } from "../../data/use-run";
import type { Rehearsal } from "./rehearsal-dialog";

/**
 * The playground's conversation with an agent. Its id is stored in the browser, and so are its test user and the
 * rehearsal. If a reload ended the rehearsal, the next message would call the real tools.
 */
export function useConversation({ id: agentId, name: agent }: StoredAgent) {
  const client = useQueryClient();
  const [id, setId] = useStored<string>("browser", `conversation/${agentId}`);
  const [rehearsal = {}, setRehearsal] = useStored<Rehearsal>("browser", `rehearsal/${agentId}`);
  const [user, setUser] = useStored<UserDetails>("browser", `conversation/${agentId}/user`);
  const runs = useQuery({
    queryKey: ["conversation", id],
    enabled: id !== undefined,
    queryFn: async () =>
      (await api.history.list({ agent, conversation: id, limit: 1000 })).items.map((run) => run.id).reverse(),
  });
  const runIds = runs.data ?? [];
  return {
    id: runIds.length > 0 ? id : undefined,
    runIds,
    isLoading: runs.isLoading,
    latest: useRun(runIds.at(-1)),
    rehearsal,
    user,
    add(run: { id: string; conversation: string }) {
      client.setQueryData(["conversation", run.conversation], [...new Set([...runIds, run.id])]);
      setId(run.conversation);
    },
    /** Refetches the conversation, since another window may have added to it. */
    catchUp: () => client.invalidateQueries({ queryKey: ["conversation", id] }),
    restart: () => setId(undefined),
    /** Also starts a new conversation, so that no real run gets rehearsed results as its history. */
    rehearse(changed: Rehearsal) {
      setRehearsal(changed);
      setId(undefined);
    },
    /** Also starts a new conversation, because a conversation belongs to one user. */
    actAs(changed: UserDetails | undefined) {
      setUser(changed);
      setId(undefined);
    },
  };
}

export type Conversation = ReturnType<typeof useConversation>;
