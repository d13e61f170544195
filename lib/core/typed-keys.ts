import { DISTINCTIVE_LENGTH, isCredential } from "./credential-names";
import type { ActionOf } from "./definitions/actions";
import type { Tool } from "./definitions/tool";
import { placementOf } from "./tool-rules";

type NamedValue = { in: string; name: string; value: string };

const NEVER_DATA = /secret|passw|pwd|credential|authorization|(api|access|auth)[\W_]?(key|token)/i;

/** A "key", "token" or "session" may as well be data, and counts only with a value that looks generated. */
const isKey = ({ in: place, name, value }: NamedValue) =>
  isCredential(place, name) && (NEVER_DATA.test(name) || (value.length >= DISTINCTIVE_LENGTH && /\d/.test(value)));

/** Credentials that were typed into a tool's path, headers or fixed inputs, in place of its connection. */
export function typedKeysOf(action: ActionOf<"http">, bindings: Tool["bindings"] = {}): NamedValue[] {
  const query = [...action.path.matchAll(/[?&]([^=&#]+)=([^&#{}]+)(?=[&#]|$)/g)];
  return [
    ...query.map(([, name = "", value = ""]) => ({ in: "query", name, value })),
    ...Object.entries(action.headers ?? {}).map(([name, value]) => ({ in: "header", name, value })),
    ...Object.entries(bindings).flatMap(([input, binding]) =>
      "value" in binding && typeof binding.value === "string"
        ? { name: input, ...placementOf(action, input), value: binding.value }
        : [],
    ),
  ].filter(isKey);
}
