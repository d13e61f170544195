import type { Json, JsonObject } from "./json";

/** Follows own keys only, so that no path reaches a prototype. */
export const valueAt = (root: Json, keys: string[]): Json | undefined =>
  keys.reduce<Json | undefined>(
    (node, key) =>
      typeof node === "object" && node && Object.hasOwn(node, key) ? (node as JsonObject)[key] : undefined,
    root,
  );

export const keysOfPointer = (pointer: string, decode = (key: string) => key): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => decode(key).replaceAll("~1", "/").replaceAll("~0", "~"));

/** The target of a local `$ref` such as `#/$defs/Slot`. */
export function resolvePointer(root: JsonObject, ref: string): Json | undefined {
  return ref === "#" || ref.startsWith("#/") ? valueAt(root, keysOfPointer(ref, decodeURIComponent)) : undefined;
}
