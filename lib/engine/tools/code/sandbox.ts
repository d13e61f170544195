import variant from "@jitl/quickjs-singlefile-mjs-release-sync";
import { stringify } from "lossless-json";
import { newQuickJSWASMModuleFromVariant, newVariant, shouldInterruptAfterDeadline } from "quickjs-emscripten-core";
import { messageOf } from "../../../core/errors";
import { asText, type JsonObject } from "../../../core/json/json";
import { SOURCE_LIMITS } from "../../../core/limits";
import type { ActionReply } from "../action";
import { addIntl } from "./intl";

/**
 * A function, run in the sandbox, that writes what the code returned. Plain JSON would turn a Set, a Map or an error
 * into {} and NaN into null, which read as "nothing found", and it refuses a BigInt.
 */
const AS_TEXT = `(result) => {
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

const PAGE_BYTES = 65_536;
const INITIAL_PAGES = 256;
const STACK_BYTES = 512 * 1024;
const FILE = "code.js";

const BIGINT_LITERALS = [{ test: (value: unknown) => typeof value === "bigint", stringify: (n: unknown) => `${n}n` }];

type Thrown = { name?: string; message?: string; stack?: string } | string | null;

function explain(thrown: Thrown, timeoutMs: number): string {
  const { name = "Error", message = asText(thrown), stack = "" } = typeof thrown === "object" ? (thrown ?? {}) : {};
  if (message === "interrupted") return `The code was stopped after ${timeoutMs / 1000} seconds.`;
  // With no memory left for an error, QuickJS throws null.
  if (thrown === null || message === "out of memory")
    return `The code needed more than ${SOURCE_LIMITS.codeBytes / 2 ** 20} MB of memory.`;
  const line = stack.match(/code\.js:(\d+)/)?.[1];
  return name === "Error" ? message : `${name}: ${message}${line ? `, on line ${line}` : ""}`;
}

/** Every call gets a new engine with its own memory, which is then discarded. No host object is passed in. */
export async function runCode({
  code,
  input,
  timeoutMs,
}: {
  code: string;
  input: JsonObject;
  timeoutMs: number;
}): Promise<ActionReply> {
  const wasmMemory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: SOURCE_LIMITS.codeBytes / PAGE_BYTES });
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const runtime = engine.newRuntime({
    maxStackSizeBytes: STACK_BYTES,
    interruptHandler: shouldInterruptAfterDeadline(Date.now() + timeoutMs),
  });
  const context = runtime.newContext();
  const failed = (text: string) => ({ isError: true, text });
  try {
    addIntl(context);
    const literal = stringify(input, null, undefined, BIGINT_LITERALS);
    const started = context.evalCode(`(async (input) => {${code}\n})(${literal}).then(${AS_TEXT})`, FILE);
    const error = started.error ?? runtime.executePendingJobs().error;
    if (error) return failed(explain(context.dump(error), timeoutMs));
    const state = context.getPromiseState(started.unwrap());
    if (state.type === "rejected") return failed(explain(context.dump(state.error), timeoutMs));
    if (state.type === "pending") return failed("The code waits for something that never happens.");
    const text: string | undefined = context.dump(state.value);
    return text === undefined ? failed("The code returned nothing. End it with `return`.") : { text };
  } catch (error) {
    return failed(`The code crashed its sandbox: ${messageOf(error)}`);
  }
}
