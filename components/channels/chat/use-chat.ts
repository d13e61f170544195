import { skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";
import type { createClient } from "@/lib/api/client";
import type { ChatTurn } from "@/lib/core/chat";
import { ReinsError } from "@/lib/core/errors";
import { isOver } from "@/lib/core/run/run-state";
import { hasErrorCode } from "../../data/api";
import { refresh } from "../../data/refresh";
import { readStorage, writeStorage } from "../../data/storage";
import { useSendKey } from "../../data/use-send-key";
import { browserTimeZone } from "../../ui/format";

export type ChatApi = ReturnType<typeof createClient>["chat"];

const RECONNECT_MS = 2000;
const FRESH_MS = 5000;

const turnsKey = (conversation: string | undefined) => ["chat", "turns", conversation];

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** Follows a turn until it ends, through dropped connections, and returns the answer that is being written. */
function useFollowing(api: ChatApi, agent: string, turn: ChatTurn | undefined): string {
  const client = useQueryClient();
  const [writing, setWriting] = useState({ id: "", text: "" });
  // Browsers allow few connections per host, so a hidden tab closes its stream.
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const id = turn && !isOver(turn.status) && !hidden ? turn.id : undefined;

  useEffect(() => {
    if (!id) return;
    const controller = new AbortController();
    const { signal } = controller;
    async function connect(id: string) {
      let text = "";
      let refused = false;
      try {
        for await (const update of await api.follow({ agent, id }, { signal })) {
          if ("turn" in update) {
            client.setQueryData<ChatTurn[]>(turnsKey(update.turn.conversation), (turns) =>
              turns?.map((each) => (each.id === id ? update.turn : each)),
            );
          } else text = text.slice(0, update.writing.from) + update.writing.text;
          setWriting({ id, text });
        }
      } catch (error) {
        refused = error instanceof ReinsError && error.status < 500;
      }
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      // The page's queries will get the same error, and show it.
      if (refused && !signal.aborted) await refresh(client, ["chat"]);
      if (!signal.aborted) void connect(id);
    }
    void connect(id);
    return () => controller.abort();
  }, [api, agent, id, client]);

  return writing.id === id ? writing.text : "";
}

/**
 * The open conversation with an agent. Its id is stored in the browser under `storageKey`. With `resumes`, a browser that
 * has stored none of the user's conversations opens the latest.
 */
export function useChat(api: ChatApi, agent: string, storageKey: string, resumes = false) {
  const client = useQueryClient();
  const [choice, setChoice] = useState(() => ({ id: readStorage(storageKey), isFinal: !resumes }));
  const past = useQuery({
    queryKey: ["chat", "conversations", agent],
    queryFn: async () => (await api.conversations({ agent })).items,
  });
  const chosen = choice.isFinal ? choice.id : (past.data?.find(({ id }) => id === choice.id) ?? past.data?.[0])?.id;
  const turns = useQuery({
    queryKey: turnsKey(chosen),
    // If the conversation was deleted, or belongs to the previous user, a new one starts.
    queryFn: chosen
      ? () =>
          api.conversation({ agent, id: chosen }).then(
            ({ turns }): ChatTurn[] => turns,
            (error) => (hasErrorCode(error, "not_found") ? [] : Promise.reject(error)),
          )
      : skipToken,
    staleTime: FRESH_MS,
  });
  const last = turns.data?.at(-1);

  function choose(conversation: string | undefined) {
    writeStorage(storageKey, conversation);
    setChoice({ id: conversation, isFinal: true });
  }

  const withKey = useSendKey();
  const send = useMutation({
    mutationFn: (input: string) =>
      withKey(input, (idempotencyKey) =>
        api.send({ agent, input, idempotencyKey, conversation: last?.conversation, timeZone: browserTimeZone() }),
      ),
    async onSuccess(turn) {
      const queryKey = turnsKey(turn.conversation);
      await client.cancelQueries({ queryKey });
      client.setQueryData<ChatTurn[]>(queryKey, (turns = []) => [...turns.filter(({ id }) => id !== turn.id), turn]);
      if (!last || !choice.isFinal) choose(turn.conversation);
      if (!last) void past.refetch();
    },
    // Another window may have added to the conversation, or the link may have been ended.
    onError: () => refresh(client, ["chat"]),
  });
  const stop = useMutation({ mutationFn: (id: string) => api.stop({ agent, id }) });

  return {
    past: past.data ?? [],
    id: last?.conversation,
    turns: turns.data ?? [],
    isLoading: turns.isLoading || (!choice.isFinal && past.isLoading),
    // The stream opens only after the fetch ends. Otherwise a slow fetch could overwrite a turn with older data.
    writing: useFollowing(api, agent, turns.isFetching ? undefined : last),
    error: send.error ?? stop.error ?? turns.error,
    send,
    stop: last && !isOver(last.status) ? () => stop.mutate(last.id) : undefined,
    open(conversation: string | undefined) {
      send.reset();
      stop.reset();
      choose(conversation);
    },
  };
}

export type ChatState = ReturnType<typeof useChat>;
