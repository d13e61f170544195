/**
 * A function, run in the sandbox, that writes what the code returned. Plain JSON would turn a Set, a Map or an error
 * into {} and NaN into null, which read as "nothing found", and it refuses a BigInt.
 */
export const AS_TEXT = `(result) => {
  const isName = (key) => typeof key === "string" || typeof key === "number";

  function ofMap(map) {
    const object = [...map.keys()].every(isName) && Object.fromEntries(map);
    // An object would lose some entries, or put numbered ones in another order.
    const keepsKeys = object && JSON.stringify(Object.keys(object)) === JSON.stringify([...map.keys()].map(String));
    return keepsKeys ? object : [...map];
  }

  function exact(key, value) {
    if (typeof value === "bigint" || typeof value === "symbol") return String(value);
    if (typeof value === "number") return isFinite(value) ? value : String(value);
    if (value === null) return this[key] instanceof Date ? "Invalid Date" : null;
    if (typeof value === "function" && key === "") throw new Error("The code returned a function. Return what it returns.");
    if (typeof value !== "object" || Array.isArray(value) || value instanceof String) return value;
    if (value instanceof Promise) throw new Error("The result holds a promise. Put await before it.");
    if (value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Map) return ofMap(value);
    if (Symbol.iterator in value) return [...value];
    const isAllUndefined = Object.values(value).every((field) => field === undefined);
    return isAllUndefined ? Object.fromEntries(Object.keys(value).map((name) => [name, null])) : value;
  }

  return typeof result === "string" ? result : JSON.stringify(result, exact);
}`;
