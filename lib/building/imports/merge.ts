import { isObject, type Json, sameJson } from "../../core/json/json";

/** One thing that the source changed. If the user had changed it too, their version is `kept`. */
export type Change = { path: string[]; before?: Json; after?: Json; kept: boolean };

type Maybe = Json | undefined;

/** Lists whose order means nothing, so that both sides may add to them. */
const SETS = ["tags", "required"];

const fieldOf = (value: Json, key: string): Maybe =>
  isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** Applies to the user's version what the source changed since `base`. Where both changed one value, the user wins. */
export function merge(base: Maybe, mine: Maybe, theirs: Maybe, changes: Change[], path: string[] = []): Maybe {
  if (sameJson(base, theirs) || sameJson(mine, theirs)) return mine;
  if (isObject(base) && isObject(mine) && isObject(theirs)) {
    const fields = Object.keys({ ...mine, ...theirs }).map((key) => [
      key,
      merge(fieldOf(base, key), fieldOf(mine, key), fieldOf(theirs, key), changes, [...path, key]),
    ]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  const change = { path, before: base, after: theirs, kept: false };
  changes.push(change);
  if (sameJson(base, mine)) return theirs;
  if (SETS.includes(path.at(-1) ?? "") && Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) {
    const staying = mine.filter((item) => theirs.includes(item) || !base.includes(item));
    return [...new Set([...staying, ...theirs.filter((item) => !base.includes(item))])];
  }
  change.kept = true;
  return mine;
}
