import type { Tool } from "../definitions/tool";
import { isLikelySecret } from "./likely-secrets";
import { placementOf } from "./tool-rules";

/** Whether an input is bound to a secret, to a caller's token, or to a fixed value that looks like a secret. */
export function isSecretBinding({ action, bindings }: Pick<Tool, "action" | "bindings">, input: string): boolean {
  const binding = bindings && Object.hasOwn(bindings, input) ? bindings[input] : undefined;
  if (!binding) return false;
  if (!("value" in binding)) return "secret" in binding || "token" in binding;
  const { value, notSecret } = binding;
  const placement = action.kind === "http" ? placementOf(action, input) : { in: "body" };
  return typeof value === "string" && !notSecret && isLikelySecret({ name: input, ...placement, value });
}
