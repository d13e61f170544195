import { useState } from "react";
import { parseJson, stringifyJson } from "@/lib/core/json/json";
import { recall, remember, type Scope } from "./storage";

/** State that outlasts its component and a reload: for this tab, or for the whole browser. Undefined forgets it. */
export function useStored<Value>(scope: Scope, key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [value, setValue] = useState<Value | undefined>(
    () => parseJson<Value | null>(recall(key, scope) ?? "null") ?? undefined,
  );
  function store(changed: Value | undefined) {
    setValue(changed);
    remember(key, changed === undefined ? undefined : stringifyJson(changed), scope);
  }
  return [value, store];
}
