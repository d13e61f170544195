import { useState } from "react";
import { parseJson, stringifyJson } from "@/lib/core/json/json";
import { keyInProject } from "./page-project";

// A frame on another site may be denied storage. The page still works, but loses its state on a reload.

export type Scope = "tab" | "browser";

const storageOf = (scope: Scope) => (scope === "tab" ? window.sessionStorage : window.localStorage);

export function readStorage(key: string, scope: Scope = "browser"): string | undefined {
  try {
    return storageOf(scope).getItem(keyInProject(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStorage(key: string, value: string | undefined, scope: Scope = "browser"): void {
  try {
    if (value === undefined) storageOf(scope).removeItem(keyInProject(key));
    else storageOf(scope).setItem(keyInProject(key), value);
  } catch {}
}

/** State that survives unmounting and a reload, for this tab or the whole browser. Setting undefined deletes it. */
export function useStored<Value>(scope: Scope, key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [value, setValue] = useState<Value | undefined>(
    () => parseJson<Value | null>(readStorage(key, scope) ?? "null") ?? undefined,
  );
  function store(changed: Value | undefined) {
    setValue(changed);
    writeStorage(key, changed === undefined ? undefined : stringifyJson(changed), scope);
  }
  return [value, store];
}
