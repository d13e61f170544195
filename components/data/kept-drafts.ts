import { ownsStorage } from "./person";

// Each tab keeps its own unsaved edits. The latest are also kept for the whole browser, so that they outlast their tab.

export const keptDraft = (key: string): string | null => sessionStorage.getItem(key) ?? localStorage.getItem(key);

/** With no draft it forgets this tab's, and leaves another tab's alone. */
export function keepDraft(key: string, draft: string | undefined): void {
  if (!ownsStorage()) return;
  if (draft === undefined) {
    if (keptDraft(key) === localStorage.getItem(key)) localStorage.removeItem(key);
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
