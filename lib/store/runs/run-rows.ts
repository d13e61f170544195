import { ReinsError } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import { FIRST_PROJECT } from "../../core/projects";
import type { RunEvent } from "../../core/run/events";
import {
  answerOrErrorOf,
  hasFailed,
  isUnmetered,
  ownSteps,
  type RunState,
  statusOf,
  workedMs,
} from "../../core/run/run-state";
import { kindOf } from "../../core/run/staging";
import { normalizedForSearch } from "../../core/text/spelling";
import type { ToolUse } from "../../generated/prisma/client";
import type { Database } from "../database";
import { throwStorageError } from "../errors";
import { conversationIdOf } from "./conversations";
import { type StoredEvent, upgradeEvent } from "./upgrade";

export const PREVIEW_LENGTH = 500;

/** How much of the message, of the answer, and of the commands and errors together, a text search covers. */
const SEARCHED_LENGTH = 4000;

/** A provider can report any number of tokens. One that overflows the column would make the run impossible to store. */
const MAX_INTEGER = 2 ** 31 - 1;

/** Charts add up quarters of an hour, which fit the day of every time zone. */
export const SLOT_MS = 15 * 60_000;

// Databases cut a string at a NUL, or refuse it.
const storable = (text: string, length: number) => text.slice(0, length).replaceAll("\0", " ").toWellFormed();

/** Applied to stored text and to a search alike: it normalises spelling, and replaces LIKE's wildcards. */
export const searchable = (text: string): string =>
  normalizedForSearch(storable(text, SEARCHED_LENGTH))
    .replaceAll("%", "％")
    .replaceAll("_", "＿")
    .replaceAll("\\", "＼");

const slotOf = ({ started }: RunState) => Math.floor(started.at / SLOT_MS);

/** The columns that never change. */
export function identityOf(state: RunState) {
  const { started } = state;
  return {
    agent: started.agent,
    agentId: started.agentId,
    projectId: started.projectId ?? FIRST_PROJECT,
    userIssuer: started.user?.issuer,
    userId: started.user?.id,
    userName: started.user?.name && storable(started.user.name, PREVIEW_LENGTH),
    userEmail: started.user?.email?.toLowerCase(),
    snapshot: started.snapshot,
    version: started.version,
    via: started.via,
    startedBy: started.by?.id,
    turn: started.turn ?? 0,
    kind: kindOf(started),
    conversation: conversationIdOf(started),
    parent: started.parent,
    input: storable(started.input, PREVIEW_LENGTH),
    createdAt: new Date(started.at),
    slot: slotOf(state),
  };
}

export const PROGRESS_COLUMNS = [
  "callerTokens",
  "status",
  "outcome",
  "error",
  "steps",
  "errors",
  "tokens",
  "unmetered",
  "cost",
  "workedMs",
  "text",
] satisfies (keyof ReturnType<typeof progressOf> | "callerTokens")[];

export function progressOf(state: RunState) {
  const { started, ended } = state;
  const steps = ownSteps(state);
  const outcome = answerOrErrorOf(state);
  const failed = steps.filter(({ problem, calls }) => problem !== undefined || calls.some(hasFailed));
  const calls = steps
    .flatMap((step) => step.calls)
    .map(
      ({ command, result }) =>
        `${command.name} ${stringifyJson(command.body)} ${result?.isError ? result.content : ""}`,
    );
  return {
    status: statusOf(state),
    outcome: outcome && storable(outcome, PREVIEW_LENGTH),
    error: ended?.error?.code ?? (failed[0] && (failed[0].problem ? "unusable_reply" : "tool_error")),
    steps: state.steps.length,
    errors: failed.length,
    tokens: Math.min(Math.round(state.usage.input + state.usage.output), MAX_INTEGER),
    unmetered: isUnmetered(state) || null,
    cost: state.cost ?? null,
    workedMs: workedMs(state),
    text: [started.input, outcome ?? "", calls.join("\n")].map(searchable).join("\n"),
  };
}

export function toolUsesOf(runId: string, state: RunState) {
  const uses = new Map<string, ToolUse>();
  const unused = { runId, createdAt: new Date(state.started.at), slot: slotOf(state), calls: 0, errors: 0, ms: 0 };
  for (const call of ownSteps(state).flatMap((step) => step.calls)) {
    const { command, toolId = null, ms = 0 } = call;
    const tool = storable(command.name, PREVIEW_LENGTH);
    const use = uses.get(tool) ?? { ...unused, tool, toolId };
    uses.set(tool, { ...use, calls: use.calls + 1, errors: use.errors + Number(hasFailed(call)), ms: use.ms + ms });
  }
  return [...uses.values()];
}

/** `agent` is the agent's name now, which a rename may have changed since the run. `from` must be the first `seq` of a commit. */
export async function readRun(
  db: Database,
  id: string,
  from = 0,
): Promise<{ events: RunEvent[]; agent: string; agentId: string | null; callerTokens: string | null }> {
  // As SQL, because Prisma would make two queries of it, and every run is read several times.
  const rows = await db.$queryRaw<
    { agent: string; agentId: string | null; callerTokens: string | null; events: string | null }[]
  >`
    SELECT "agent", "agentId", "callerTokens", "events"
    FROM "Run" LEFT JOIN "EventBatch" ON "runId" = "id" AND "seq" >= ${from}
    WHERE "id" = ${id} ORDER BY "seq"`.catch(throwStorageError);
  const [row] = rows;
  if (!row) throw new ReinsError("not_found", `There is no run with the id "${id}".`);
  return { ...row, events: rows.flatMap(({ events }) => parseJson<StoredEvent[]>(events ?? "[]").map(upgradeEvent)) };
}
