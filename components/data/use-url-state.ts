import { useSearchParams } from "next/navigation";

type Changes = Record<string, string | undefined>;

function urlWith(changes: Changes): URL {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  return url;
}

const setParams = (changes: Changes) => history.replaceState(null, "", urlWith(changes));

/** For delayed changes. Bypasses Next's router, which would cancel a navigation that has started in the meantime. */
export const setParamsWithoutRouter = (changes: Changes) => history.replaceState(history.state, "", urlWith(changes));

/** State in the URL's query, so that it can be shared and survives a reload. */
export function useUrlState<Key extends string>(): [
  Partial<Record<Key, string>>,
  (changes: Partial<Record<Key, string>>) => void,
] {
  return [Object.fromEntries(useSearchParams()) as Partial<Record<Key, string>>, setParams];
}

/** A list's filter: the parameters among `keys` that have a value. */
export const filterOf = (params: Changes, keys: readonly string[]): Changes =>
  Object.fromEntries(keys.filter((key) => params[key]).map((key) => [key, params[key]]));

/** The changes that remove all of `keys` from the URL. */
export const cleared = (keys: readonly string[]): Changes => Object.fromEntries(keys.map((key) => [key, ""]));
