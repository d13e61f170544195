import { useSearchParams } from "next/navigation";

function setParams(changes: Record<string, string | undefined>): void {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  history.replaceState(null, "", url);
}

/** State that lives in the address, so that it can be shared and survives a reload. */
export function useUrlState<Key extends string>(): [
  Partial<Record<Key, string>>,
  (changes: Partial<Record<Key, string>>) => void,
] {
  return [Object.fromEntries(useSearchParams()) as Partial<Record<Key, string>>, setParams];
}
