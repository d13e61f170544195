import { useState } from "react";
import { parseJson, stringifyJson } from "@/lib/core/json";

/** State that outlasts its component and a reload: for this tab, or for the whole browser. Undefined forgets it. */
export function useStored<Value>(
  scope: "tab" | "browser",
  key: string,
): [Value | undefined, (value: Value | undefined) => void] {
  const storage = scope === "tab" ? sessionStorage : localStorage;
  const [value, setValue] = useState<Value | undefined>(
    () => parseJson<Value | null>(storage.getItem(key) ?? "null") ?? undefined,
  );
  function store(changed: Value | undefined) {
    setValue(changed);
    if (changed === undefined) storage.removeItem(key);
    else storage.setItem(key, stringifyJson(changed));
  }
  return [value, store];
}
