import { DISTINCTIVE_LENGTH } from "./credential-names";
import type { ActionOf } from "./definitions/actions";
import type { Tool } from "./definitions/tool";
import { isNamedSecret, type NamedValue } from "./likely-secrets";
import { placementOf } from "./tool-rules";

const NEVER_DATA = /secret|passw|pwd|credential|authorization|(api|access|auth)[\W_]?(key|token)/i;

/** A "key", "token" or "session" may as well be data, and counts only with a value that looks generated. */
export const isTypedKey = (typed: NamedValue): boolean =>
  isNamedSecret(typed) &&
  (NEVER_DATA.test(typed.name) || (typed.value.length >= DISTINCTIVE_LENGTH && /\d/.test(typed.value)));

/** The texts in a tool's query, headers and fixed inputs, but for those that were marked as no secret. */
export function typedValuesOf(action: ActionOf<"http">, bindings: Tool["bindings"] = {}): NamedValue[] {
  const query = [...action.path.matchAll(/[?&]([^=&#]+)=([^&#{}]+)(?=[&#]|$)/g)];
  return [
    ...query.map(([, name = "", value = ""]) => ({ in: "query", name, value })),
    ...Object.entries(action.headers ?? {}).map(([name, value]) => ({ in: "header", name, value })),
    ...Object.entries(bindings).flatMap(([input, binding]) =>
      "value" in binding && typeof binding.value === "string" && !binding.notSecret
        ? { name: input, ...placementOf(action, input), value: binding.value }
        : [],
    ),
  ];
}
