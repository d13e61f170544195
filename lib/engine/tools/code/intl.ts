import { LRUCache } from "lru-cache";
import type { QuickJSContext } from "quickjs-emscripten-core";

/** So that a result does not depend on the language of the server. */
const DEFAULT_LOCALE = "en-US";

const FORMATTING = ["format", "formatToParts", "resolvedOptions"];
const RANGES = ["formatRange", "formatRangeToParts"];

/** Every method that the sandbox can call. `Date` and `String` list their methods that take a locale. */
const METHODS: Record<string, string[]> = {
  Collator: ["compare", "resolvedOptions"],
  DateTimeFormat: [...FORMATTING, ...RANGES],
  DisplayNames: ["of", "resolvedOptions"],
  ListFormat: FORMATTING,
  NumberFormat: [...FORMATTING, ...RANGES],
  PluralRules: ["select", "resolvedOptions"],
  RelativeTimeFormat: FORMATTING,
  Date: ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"],
  String: ["toLocaleLowerCase", "toLocaleUpperCase"],
};

/** A function, run in the sandbox, that defines `Intl` and the locale methods. Only JSON text crosses, either way. */
const INSTALL = `(host) => {
  const { Date: dateMethods, String: stringMethods, ...classes } = ${JSON.stringify(METHODS)};

  // JSON has no NaN, -0 or BigInt, and would write a date as text.
  const sendable = (value) =>
    typeof value === "number" || value instanceof Date ? { number: Object.is(value, -0) ? "-0" : String(+value) }
    : typeof value === "bigint" ? String(value)
    : value instanceof Set ? [...value]
    : value;
  const ask = (owner, method, locales, options, ...values) =>
    JSON.parse(host(JSON.stringify({ owner, method, locales, options, values: values.map(sendable) }))).result;

  globalThis.Intl = {};
  for (const [owner, methods] of Object.entries(classes))
    Intl[owner] = function (locales, options) {
      const entries = methods.map((method) => [method, (...values) => ask(owner, method, locales, options, ...values)]);
      return Object.fromEntries(entries);
    };

  for (const method of dateMethods)
    Date.prototype[method] = function (locales, options) { return ask("Date", method, locales, options, this); };
  for (const method of stringMethods)
    String.prototype[method] = function (locales) { return ask("String", method, locales, undefined, String(this)); };
  String.prototype.localeCompare = function (other, locales, options) {
    return ask("Collator", "compare", locales, options, String(this), String(other));
  };
  for (const { prototype } of [Number, BigInt])
    Object.defineProperty(prototype, "toLocaleString", {
      configurable: true,
      writable: true,
      value(locales, options) { return ask("NumberFormat", "format", locales, options, this.valueOf()); },
    });
  Array.prototype.toLocaleString = function (locales, options) {
    return this.map((item) => item?.toLocaleString(locales, options)).join();
  };
}`;

type Request = { owner: string; method: string; locales?: string | string[]; options?: object; values: unknown[] };

/** Creating a formatter is far slower than using it, and a sort uses the same one for each comparison. */
const formatters = new LRUCache<string, object>({ max: 50, maxSize: 10_000, sizeCalculation: (_, key) => key.length });

const received = (value: unknown) =>
  typeof value === "object" && value !== null && "number" in value ? Number(value.number) : (value ?? undefined);

function answer({ owner, method, locales = [], options, values }: Request): unknown {
  if (!Object.hasOwn(METHODS, owner) || !METHODS[owner]?.includes(method)) throw new TypeError("No such method");
  const wanted = [locales, DEFAULT_LOCALE].flat();
  const given = values.map(received);
  const call = (target: object, ...parameters: unknown[]) =>
    Reflect.apply(Reflect.get(target, method), target, parameters);
  if (owner === "Date") return call(new Date(Number(given[0])), wanted, options);
  if (owner === "String") return call(Object(String(given[0])), wanted);
  const key = JSON.stringify([owner, wanted, options]);
  const formatter =
    formatters.get(key) ?? Reflect.construct<unknown[], object>(Reflect.get(Intl, owner), [wanted, options]);
  formatters.set(key, formatter);
  return call(formatter, ...given);
}

/** QuickJS has no `Intl`, and its locale methods ignore their arguments. This forwards those calls to Node. */
export function addIntl(context: QuickJSContext): void {
  const host = context.newFunction("intl", (request) =>
    context.newString(JSON.stringify({ result: answer(JSON.parse(context.getString(request))) })),
  );
  context.callFunction(context.evalCode(INSTALL, "intl.js").unwrap(), context.undefined, host).unwrap();
}
