import type { Json, JsonObject } from "./json";

/** What a local `$ref` such as `#/$defs/Slot` points at. */
export function resolvePointer(root: JsonObject, ref: string): Json | undefined {
  if (ref !== "#" && !ref.startsWith("#/")) return undefined;
  return ref
    .split("/")
    .slice(1)
    .map((key) => decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce<Json | undefined>(
      (node, key) =>
        typeof node === "object" && node && Object.hasOwn(node, key) ? (node as JsonObject)[key] : undefined,
      root,
    );
}
