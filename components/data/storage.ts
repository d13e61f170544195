// A frame on another site may be denied storage. A page works all the same, but begins anew when it is reloaded.

export type Scope = "tab" | "browser";

const storageOf = (scope: Scope) => (scope === "tab" ? window.sessionStorage : window.localStorage);

export function recall(key: string, scope: Scope = "browser"): string | undefined {
  try {
    return storageOf(scope).getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string | undefined, scope: Scope = "browser"): void {
  try {
    if (value === undefined) storageOf(scope).removeItem(key);
    else storageOf(scope).setItem(key, value);
  } catch {}
}
