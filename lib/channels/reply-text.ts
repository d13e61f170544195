import type { Context } from "../api/operation";
import { changesInWords } from "../core/chat";
import { internalError, ReinsError } from "../core/errors";
import { allows, type Principal } from "../core/roles";
import { NEEDS_INPUT, statusOf } from "../core/run/run-state";
import type { CurrentRun } from "../engine/runner/runner";
import { changesForUser, changesOf } from "../engine/runner/steps/changes";
import { logger } from "../platform/logger";

/** All that an outside caller is told of a run: its answer, or why there is none and what it had changed by then. */
export async function replyTextOf({ db, principal }: Context, run: CurrentRun): Promise<string> {
  const { ended } = run.state;
  const changes = ended && ended.status !== "succeeded" ? changesForUser(await changesOf(db, run.state)) : [];
  return [statusText(principal, run), changesInWords(changes)].filter(Boolean).join(" ");
}

function statusText({ role }: Principal, { state }: CurrentRun): string {
  const { output = "", error } = state.ended ?? {};
  switch (statusOf(state)) {
    case "succeeded":
      return output;
    case "failed":
      if (error?.code === NEEDS_INPUT) return `The agent needs to know more: ${error.message}`;
      // The cause may quote a tool's result or a provider's reply, so it is for those who may read the trace.
      return `The agent could not finish.${error && allows(role, "operator") ? ` ${error.message}` : ""}`;
    case "cancelled":
      return "The agent was stopped before it finished.";
    case "waiting":
      return "This is waiting for a person to approve a step, and has not finished yet.";
    default:
      return "The agent is still working on this.";
  }
}

export const isOwnRun = async ({ db, principal }: Context, id: string, agentId?: string): Promise<boolean> =>
  (await db.run.count({ where: { id, agentId, startedBy: principal.id } })) > 0;

export const lastRunOf = ({ db }: Context, conversation: string) =>
  db.run.findFirst({
    where: { conversation },
    orderBy: { turn: "desc" },
    select: { id: true, status: true },
  });

/** What a caller may be told of something that was thrown. A fault of the server is only logged. */
export function errorForCaller(thrown: unknown): ReinsError {
  if (thrown instanceof ReinsError && (thrown.status < 500 || thrown.code === "unavailable")) return thrown;
  logger.error(thrown, "An endpoint met an unexpected error");
  return internalError();
}
