import type { Action } from "../../core/definitions/actions";
import { throwAsNotSent } from "../../core/errors";
import { asText } from "../../core/json/json";
import { SOURCE_LIMITS } from "../../core/limits";
import { inThread } from "../../platform/threads/pool";
import type { ActionHandler } from "./action";
import { handleHttpAction } from "./http/handler";
import { withBoundSecrets } from "./http/named-secrets";
import { handleTableAction } from "./table";

/** Time for a thread to start. The sandbox stops the code itself; ending its thread is the last resort. */
const THREAD_GRACE_MS = 10_000;

export const ACTION_HANDLERS: { [Kind in Action["kind"]]: ActionHandler<Kind> } = {
  http: withBoundSecrets(handleHttpAction),
  fixed: async ({ reply }) => ({ text: reply }),
  agent: (_, input, { askAgent }) => {
    const [only, ...others] = Object.values(input);
    return askAgent(asText(only !== undefined && others.length === 0 ? only : input));
  },
  // These two cannot change anything, however they fail.
  table: (...call) => handleTableAction(...call).catch(throwAsNotSent),
  code: ({ code }, input, { tool: { timeoutMs = SOURCE_LIMITS.codeMs }, signal }) =>
    inThread("runCode", { code, input, timeoutMs }, { timeoutMs: timeoutMs + THREAD_GRACE_MS, signal }).catch(
      throwAsNotSent,
    ),
  // These need large libraries, so they are loaded on first use.
  mcp: async (...call) => (await import("./mcp/handler")).handleMcpAction(...call),
  sql: async (...call) => (await import("./sql/handler")).handleSqlAction(...call),
};
