import { useSearchParams } from "next/navigation";

type Changes = Record<string, string | undefined>;

function addressWith(changes: Changes): URL {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  return url;
}

const setParams = (changes: Changes) => history.replaceState(null, "", addressWith(changes));

/** For a change that comes late. It passes the router by, which would drop a navigation that has begun meanwhile. */
export const noteInAddress = (changes: Changes) => history.replaceState(history.state, "", addressWith(changes));

/** State that lives in the address, so that it can be shared and survives a reload. */
export function useUrlState<Key extends string>(): [
  Partial<Record<Key, string>>,
  (changes: Partial<Record<Key, string>>) => void,
] {
  return [Object.fromEntries(useSearchParams()) as Partial<Record<Key, string>>, setParams];
}
