import { skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";
import type { createClient } from "@/lib/api/client";
import type { ChatTurn } from "@/lib/core/chat";
import { Refusal } from "@/lib/core/refusal";
import { isOver } from "@/lib/core/run-state";
import { refresh } from "../data/refresh";
import { browserTimeZone } from "../ui/format";
import { recall, remember } from "./remembered";

export type ChatApi = ReturnType<typeof createClient>["chat"];

const RECONNECT_MS = 2000;

export const isRefusal = (error: unknown, code: Refusal["code"]) => error instanceof Refusal && error.code === code;

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** Follows a turn until it ends, through dropped connections, and returns the answer that is being written. */
function useFollowing(api: ChatApi, agent: string, turn: ChatTurn | undefined): string {
  const client = useQueryClient();
  const [writing, setWriting] = useState({ id: "", text: "" });
  // A browser allows few connections to one host, so a hidden tab gives its own up.
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const id = turn && !isOver(turn.status) && !hidden ? turn.id : undefined;

  useEffect(() => {
    if (!id) return;
    const controller = new AbortController();
    const { signal } = controller;
    async function connect(id: string) {
      let text = "";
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
        // The page's own queries then meet the same refusal, and show it.
        if (error instanceof Refusal && error.status < 500) void refresh(client, ["chat"]);
      }
      setTimeout(() => signal.aborted || connect(id), RECONNECT_MS);
    }
    void connect(id);
    return () => controller.abort();
  }, [api, agent, id, client]);

  return writing.id === id ? writing.text : "";
}

const turnsKey = (conversation: string | undefined) => ["chat", "turns", conversation];

/** The open conversation with an agent. `place` names where the browser remembers which one that is. */
export function useChat(api: ChatApi, agent: string, place: string) {
  const client = useQueryClient();
  const [chosen, setChosen] = useState(() => recall(place));
  const past = useQuery({
    queryKey: ["chat", "conversations", agent],
    queryFn: async () => (await api.conversations({ agent })).items,
  });
  const turns = useQuery({
    queryKey: turnsKey(chosen),
    // One that was deleted, or is of whoever was signed in before, gives way to a new one.
    queryFn: chosen
      ? () =>
          api.conversation({ agent, id: chosen }).then(
            ({ turns }): ChatTurn[] => turns,
            (error) => (isRefusal(error, "not_found") ? [] : Promise.reject(error)),
          )
      : skipToken,
    // Its stream keeps it current, and an answer that was overtaken on its way would undo that.
    staleTime: Infinity,
  });
  const last = turns.data?.at(-1);

  function open(conversation: string | undefined) {
    remember(place, conversation);
    setChosen(conversation);
  }

  const send = useMutation({
    mutationFn: (input: string) =>
      api.send({ agent, input, conversation: last?.conversation, timeZone: browserTimeZone() }),
    onSuccess(turn) {
      client.setQueryData<ChatTurn[]>(turnsKey(turn.conversation), (turns = []) => [...turns, turn]);
      if (last) return;
      open(turn.conversation);
      void past.refetch();
    },
    // Another window may have added to the conversation, or the link may have been ended.
    onError: () => refresh(client, ["chat"]),
  });
  const stop = useMutation({ mutationFn: (id: string) => api.stop({ agent, id }) });

  return {
    past: past.data ?? [],
    id: last?.conversation,
    turns: turns.data ?? [],
    isLoading: turns.isLoading,
    writing: useFollowing(api, agent, last),
    error: send.error ?? stop.error ?? turns.error,
    send,
    stop: last && !isOver(last.status) ? () => stop.mutate(last.id) : undefined,
    open(conversation: string | undefined) {
      send.reset();
      stop.reset();
      open(conversation);
    },
  };
}

export type ChatState = ReturnType<typeof useChat>;
