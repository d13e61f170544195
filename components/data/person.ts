// Unsaved edits and the like are kept in the browser, which the next person may use too.

const OWNER = "person";
const PERSONAL = /^(draft|decision|conversation|rehearsal)\//;

/** The person for whom this page was made. The cookie may since have become someone else's. */
export const pagePerson = (): string | undefined =>
  document.querySelector<HTMLElement>("[data-person]")?.dataset.person;

/** False in a tab that was left open while its person signed out, or another signed in. */
export const ownsStorage = (): boolean => localStorage.getItem(OWNER) === pagePerson();

export const hasUnsavedEdits = (): boolean =>
  [localStorage, sessionStorage].some((storage) => Object.keys(storage).some((key) => key.startsWith("draft/")));

/** Forgets whatever anyone else left. With "", nobody is signed in. */
export function handStorageTo(person: string): void {
  for (const storage of [localStorage, sessionStorage]) {
    // Storage that was never marked is from an earlier release, and most likely this person's own.
    const owner = storage.getItem(OWNER) ?? person;
    if (owner !== person) for (const key of Object.keys(storage)) if (PERSONAL.test(key)) storage.removeItem(key);
    storage.setItem(OWNER, person);
  }
}
