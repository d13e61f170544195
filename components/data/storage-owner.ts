// Browser storage holds personal data such as unsaved edits, and several people may share one browser.

const OWNER = "person";
const PERSONAL = /^(draft|decision|conversation|rehearsal)\//;

/** The id of the user for whom this page was rendered. The session cookie may now belong to someone else. */
export const pageUserId = (): string | undefined =>
  document.querySelector<HTMLElement>("[data-person]")?.dataset.person;

/** False in a tab that stayed open while its user signed out, or while another user signed in. */
export const ownsStorage = (): boolean => localStorage.getItem(OWNER) === pageUserId();

export const hasUnsavedEdits = (): boolean =>
  [localStorage, sessionStorage].some((storage) => Object.keys(storage).some((key) => key.startsWith("draft/")));

/** Makes `person` the owner of the storage, and deletes any other user's data. Pass "" when nobody is signed in. */
export function setStorageOwner(person: string): void {
  for (const storage of [localStorage, sessionStorage]) {
    // Storage without an owner was written by an earlier release, most likely for this same user.
    const owner = storage.getItem(OWNER) ?? person;
    if (owner !== person) for (const key of Object.keys(storage)) if (PERSONAL.test(key)) storage.removeItem(key);
    storage.setItem(OWNER, person);
  }
}
