import type { Binding, Tool } from "../../../core/definitions/tool";
import type { JsonObject } from "../../../core/json/json";
import type { Started } from "../../../core/run/events";
import { isSecretBinding } from "../../../core/tools/secret-bindings";
import { MASK } from "../../../platform/net/scrub";
import { bind } from "../../tools/bindings";

/** Empty if the run cannot fill the binding. The call itself then fails, and says why. */
function filled(tool: Tool, input: string, binding: Binding, { user, context }: Started): JsonObject {
  try {
    return bind({ ...tool, bindings: { [input]: binding } }, {}, { user, context });
  } catch {
    return {};
  }
}

/** A run's values for a tool's bound inputs. A rule gets no secret, and an approver sees a mask in its place. */
export const boundInputsFor = (reader: "rule" | "approver", tool: Tool, started: Started): JsonObject =>
  Object.fromEntries(
    Object.entries(tool.bindings ?? {}).flatMap(([input, binding]) => {
      if (!isSecretBinding(tool, input)) return Object.entries(filled(tool, input, binding, started));
      return reader === "approver" ? [[input, MASK]] : [];
    }),
  );
