import { useCallback, useEffect, useRef, useState } from "react";
import { messageOf, ReinsError } from "@/lib/core/errors";
import { parseJson, sameJson, stringifyJson } from "@/lib/core/json/json";
import { keepDraft, keptDraft } from "./kept-drafts";
import { merge } from "./merge";

export type Revision<Form> = { form: Form; revision: number; updatedAt: string };

/** `base` is the stored revision that the edits in `form` were made on. */
type State<Form> = { base: Revision<Form>; form: Form; clashes: (keyof Form)[] };

type Source<Form> = {
  /** Where unsaved edits are kept in the browser. */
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
  const { key, stored } = source;
  const [state, setState] = useState<State<Form>>(() => {
    const kept = keptDraft(key);
    return kept ? parseJson(kept) : { base: stored, form: stored.form, clashes: [] };
  });
  const [progress, setProgress] = useState<{ saving?: boolean; error?: string }>({});
  // A save outlasts the render that began it, and even the page.
  const now = useRef({ state, source, saves: Promise.resolve(true) });
  now.current.source = source;

  const update = useCallback(
    (change: (state: State<Form>) => State<Form>) => {
      const next = change(now.current.state);
      if (next === now.current.state) return;
      now.current.state = next;
      setState(next);
      keepDraft(key, sameJson(next.form, next.base.form) ? undefined : stringifyJson(next));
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
        if (!(error instanceof ReinsError && error.code === "edited_elsewhere")) throw error;
        const latest = await now.current.source.fetch().catch(() => Promise.reject(error));
        update((state) => rebased(state, latest));
        if (now.current.state.base === base) throw error;
        return attempt();
      }
    }
    now.current.saves = now.current.saves.then(async () => {
      setProgress({ saving: true });
      const outcome = await attempt().catch(messageOf);
      setProgress(typeof outcome === "string" ? { error: outcome } : {});
      return outcome === true;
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
    settle(keep: "mine" | "theirs") {
      update(({ base, form, clashes }) => {
        const theirs = Object.fromEntries(clashes.map((field) => [field, base.form[field]]));
        return { base, form: keep === "mine" ? form : { ...form, ...theirs }, clashes: [] };
      });
      void save();
    },
  };
}
