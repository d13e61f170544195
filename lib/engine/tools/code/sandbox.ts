import variant from "@jitl/quickjs-singlefile-mjs-release-sync";
import { stringify } from "lossless-json";
import { newQuickJSWASMModuleFromVariant, newVariant, shouldInterruptAfterDeadline } from "quickjs-emscripten-core";
import { messageOf } from "../../../core/errors";
import { asText, type JsonObject } from "../../../core/json/json";
import { SOURCE_LIMITS } from "../../../core/limits";
import type { ActionReply } from "../action";
import { addIntl } from "./intl";
import { AS_TEXT } from "./result";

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

/** Every call gets a new engine with a memory of its own, which is dropped whole. No object of the host is passed in. */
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
