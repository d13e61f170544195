import { useCallback, useEffect, useRef, useState } from "react";
import { messageOf } from "@/lib/core/errors";
import { parseJson, sameJson, stringifyJson } from "@/lib/core/json/json";
import { hasErrorCode } from "./api";
import { merge } from "./merge";
import { keyInProject } from "./page-project";
import { ownsStorage } from "./storage-owner";

// Each tab stores its unsaved edits in sessionStorage. The latest are also in localStorage, to survive closing the tab.

const loadDraft = (key: string): string | null => sessionStorage.getItem(key) ?? localStorage.getItem(key);

/** An undefined `draft` deletes this tab's draft, but not another tab's. */
function storeDraft(key: string, draft: string | undefined): void {
  if (!ownsStorage()) return;
  if (draft === undefined) {
    if (loadDraft(key) === localStorage.getItem(key)) localStorage.removeItem(key);
    sessionStorage.removeItem(key);
    return;
  }
  try {
    sessionStorage.setItem(key, draft);
    localStorage.setItem(key, draft);
  } catch {
    // Storage is full. Editing and saving go on without it.
  }
}

export type Revision<Form> = { form: Form; revision: number; updatedAt: string };

/** `base` is the stored revision that the edits in `form` were made on. */
type State<Form> = { base: Revision<Form>; form: Form; clashes: (keyof Form)[] };

type Source<Form> = {
  /** The browser storage key for unsaved edits. */
  key: string;
  stored: Revision<Form>;
  fetch(): Promise<Revision<Form>>;
  put(form: Form, revision: number): Promise<{ revision: number; updatedAt: string }>;
};

function rebased<Form extends object>(state: State<Form>, latest: Revision<Form>): State<Form> {
  if (latest.updatedAt <= state.base.updatedAt) return state;
  const { merged, clashes } = merge(state.base.form, state.form, latest.form);
  return { base: latest, form: merged, clashes: [...new Set([...state.clashes, ...clashes])] };
}

/** Edits that survive leaving the page, and that are merged with another tab's rather than written over them. */
export function useDraft<Form extends object>(source: Source<Form>) {
  const { stored } = source;
  const key = keyInProject(source.key);
  const [state, setState] = useState<State<Form>>(() => {
    const kept = loadDraft(key);
    return kept ? parseJson(kept) : { base: stored, form: stored.form, clashes: [] };
  });
  const [progress, setProgress] = useState<{ saving?: boolean; error?: string }>({});
  // A ref, because a save can finish after a later render, or after the user has left the page.
  const now = useRef({ state, source, saves: Promise.resolve(true) });
  now.current.source = source;

  const update = useCallback(
    (change: (state: State<Form>) => State<Form>) => {
      const next = change(now.current.state);
      if (next === now.current.state) return;
      now.current.state = next;
      setState(next);
      storeDraft(key, sameJson(next.form, next.base.form) ? undefined : stringifyJson(next));
    },
    [key],
  );

  useEffect(() => update((state) => rebased(state, stored)), [stored, update]);

  /** Resolves to whether everything is now stored. */
  const save = useCallback((): Promise<boolean> => {
    async function attempt(): Promise<boolean> {
      const { form, base, clashes } = now.current.state;
      if (clashes.length > 0) return false;
      if (sameJson(form, base.form)) return true;
      try {
        const { revision, updatedAt } = await now.current.source.put(form, base.revision);
        update((state) => ({ ...state, base: { form, revision, updatedAt } }));
        return true;
      } catch (error) {
        if (!hasErrorCode(error, "edited_elsewhere")) throw error;
        const latest = await now.current.source.fetch().catch(() => Promise.reject(error));
        update((state) => rebased(state, latest));
        if (now.current.state.base === base) throw error;
        return attempt();
      }
    }
    now.current.saves = now.current.saves.then(async () => {
      setProgress({ saving: true });
      const result = await attempt().catch(messageOf);
      setProgress(typeof result === "string" ? { error: result } : {});
      return result === true;
    });
    return now.current.saves;
  }, [update]);

  const edit = useCallback(
    (patch: Partial<Form>) => update((state) => ({ ...state, form: { ...state.form, ...patch } })),
    [update],
  );

  return {
    ...progress,
    form: state.form,
    dirty: !sameJson(state.form, state.base.form),
    clashes: state.clashes,
    edit,
    save,
    discard() {
      setProgress({});
      update(({ base }) => ({ base, form: base.form, clashes: [] }));
    },
    resolveConflicts(keep: "mine" | "theirs") {
      update(({ base, form, clashes }) => {
        const theirs = Object.fromEntries(clashes.map((field) => [field, base.form[field]]));
        return { base, form: keep === "mine" ? form : { ...form, ...theirs }, clashes: [] };
      });
      void save();
    },
  };
}
