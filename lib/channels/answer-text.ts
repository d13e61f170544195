import { type Caller, isAuthorized } from "../access/authorize";
import { changesInWords } from "../core/chat";
import { internalError, ReinsError } from "../core/errors";
import { NEEDS_INPUT, statusOf } from "../core/run/run-state";
import type { CurrentRun } from "../engine/runner/runner";
import { changesForUser, changesOf } from "../engine/runner/steps/changes";
import { logger } from "../platform/logger";

/** The text for OpenAI and MCP clients: the run's answer, or why there is none and what the run had changed. */
export async function answerTextOf(caller: Caller, run: CurrentRun): Promise<string> {
  const { ended } = run.state;
  const changes = ended && ended.status !== "succeeded" ? changesForUser(await changesOf(caller.db, run.state)) : [];
  return [await statusText(caller, run), changesInWords(changes)].filter(Boolean).join(" ");
}

async function statusText(caller: Caller, { id, state }: CurrentRun): Promise<string> {
  const { output = "", error } = state.ended ?? {};
  switch (statusOf(state)) {
    case "succeeded":
      return output;
    case "failed": {
      if (error?.code === NEEDS_INPUT) return `The agent needs to know more: ${error.message}`;
      // The cause may quote a tool's result or a provider's reply, so it needs the right to read the trace.
      const showsCause = error && (await isAuthorized(caller, "operator", { run: id }));
      return `The agent could not finish.${showsCause ? ` ${error.message}` : ""}`;
    }
    case "cancelled":
      return "The agent was stopped before it finished.";
    case "waiting":
      return "This is waiting for a person to approve a step, and has not finished yet.";
    default:
      return "The agent is still working on this.";
  }
}

/** The error to show to a caller. The details of an internal error go only to the log. */
export function errorForCaller(thrown: unknown): ReinsError {
  if (thrown instanceof ReinsError && (thrown.status < 500 || thrown.code === "unavailable")) return thrown;
  logger.error(thrown, "An endpoint met an unexpected error");
  return internalError();
}
