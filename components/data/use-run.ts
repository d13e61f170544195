import { useEffect, useState } from "react";
import { parseJson } from "@/lib/core/json/json";
import { pathInProject } from "@/lib/core/projects";
import type { Delta, RunEvent, RunUpdate } from "@/lib/core/run/events";
import { fold, foldAll } from "@/lib/core/run/fold";
import type { RunState } from "@/lib/core/run/run-state";
import { API_URL, api } from "./api";
import { pageProject } from "./page-project";

export type WatchedRun = {
  state?: RunState;
  events?: RunEvent[];
  /** The reply that the model is writing now. */
  writing?: { text: string; reasoning: string };
  error?: Error;
};

const REPAINT_MS = 30;
const RECONNECT_MS = 2000;

/** A run, finished or live, folded from its event stream by the same function that the server uses. */
export function useRun(id: string | undefined): WatchedRun {
  const [watched, setWatched] = useState<WatchedRun & { id?: string }>({});
  useEffect(() => (id ? watch(id, (run) => setWatched({ ...run, id })) : undefined), [id]);
  return watched.id === id ? watched : {};
}

function watch(id: string, show: (run: WatchedRun) => void): () => void {
  const events: RunEvent[] = [];
  let state: RunState | undefined;
  let writing: Required<Delta> | undefined;
  let source: EventSource | undefined;
  let repaint: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;

  function onEvent(seq: number, event: RunEvent) {
    if (seq !== events.length) return;
    events.push(event);
    state = state ? fold(state, event) : foldAll(events);
    if (state?.ended) source?.close();
  }

  function onDelta({ step, attempt, text = "", reasoning = "" }: Delta) {
    const before = writing?.step === step && writing.attempt === attempt ? writing : { text: "", reasoning: "" };
    writing = { step, attempt, text: before.text + text, reasoning: before.reasoning + reasoning };
  }

  function connect() {
    source?.close();
    // Browsers allow few connections per host, so a hidden tab closes its stream.
    if (stopped || state?.ended || (document.hidden && state)) return;
    const path = `${API_URL}/runs/${encodeURIComponent(id)}/events?from=${events.length}`;
    source = new EventSource(pathInProject(path, pageProject()));
    // On each new connection, the server first resends the reply so far.
    source.onopen = () => {
      writing = undefined;
    };
    source.onmessage = ({ data }) => {
      const update = parseJson<RunUpdate>(data);
      if ("delta" in update) onDelta(update.delta);
      else onEvent(update.seq, update.event);
      repaint ??= setTimeout(() => {
        repaint = undefined;
        const isCurrent =
          !state?.ended && writing?.step === state?.steps.length && writing?.attempt === state?.failures.length;
        show({ state, events: [...events], writing: isCurrent ? writing : undefined });
      }, REPAINT_MS);
    };
    // EventSource reconnects by itself after a dropped connection, but gives up after an error status and hides it.
    source.onerror = () => {
      if (source?.readyState !== EventSource.CLOSED) return;
      api.runs.get({ id }).catch((error) => stopped || show({ state, events, error }));
      if (state) setTimeout(connect, RECONNECT_MS);
    };
  }

  connect();
  document.addEventListener("visibilitychange", connect);
  return () => {
    stopped = true;
    source?.close();
    clearTimeout(repaint);
    document.removeEventListener("visibilitychange", connect);
  };
}
