import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { RequestContext } from "../../access/request-context";
import { message } from "../../core/definitions/fields";
import { ReinsError } from "../../core/errors";
import { STATUSES, statusOf } from "../../core/run/run-state";
import type { CurrentRun } from "../../engine/runner/runner";
import { answerTextOf, errorForCaller } from "../answer-text";
import { ConversationBusyError, isOwnRun } from "../conversations";
import { conversationId, timeZone } from "../shapes";
import { startTurn } from "../start-turn";

export const OUTCOME_TOOL = "get_outcome";

/** The default is below the clients' timeout of a minute. After a timeout, their model would send the message again. */
const WAIT_SECONDS = { default: 45, max: 600 };

const waitSeconds = z
  .number()
  .min(0)
  .max(WAIT_SECONDS.max)
  .default(WAIT_SECONDS.default)
  .describe("How long to wait for the agent. It goes on working afterwards.");

export const askInput = z.object({
  message: message.describe("What to ask or tell the agent."),
  conversation: conversationId.optional().describe("From an earlier result of this tool, to go on from there."),
  timeZone,
  waitSeconds,
});

export const outcomeInput = z.object({
  run: z
    .string()
    .regex(/^[a-z0-9]{1,64}$/, "Not the id of a run")
    .describe("From an earlier result."),
  waitSeconds,
});

export const runOutput = z.object({
  status: z.enum(STATUSES),
  text: z.string().describe("The answer, or why there is none."),
  run: z.string(),
  conversation: z.string(),
});

const howToFetch = (id: string) => `Call ${OUTCOME_TOOL} with the run "${id}" later.`;

/** Returns the run when it is idle, or in its current state after `seconds`. */
async function waitUntilIdleOrTimeout({ runner }: RequestContext, id: string, seconds: number): Promise<CurrentRun> {
  const timer = new AbortController();
  const timeUp = sleep(seconds * 1000, undefined, { signal: timer.signal });
  return (await Promise.race([runner.waitUntilIdle(id), timeUp]).finally(() => timer.abort())) ?? runner.read(id);
}

export async function askAgent(
  context: RequestContext,
  agent: string,
  { message: input, conversation, timeZone, waitSeconds }: z.infer<typeof askInput>,
): Promise<CurrentRun> {
  const { id } = await startTurn(context, { via: "mcp", agent, version: "published", input, conversation, timeZone });
  return waitUntilIdleOrTimeout(context, id, waitSeconds);
}

export async function getOutcome(
  context: RequestContext,
  { run, waitSeconds }: z.infer<typeof outcomeInput>,
): Promise<CurrentRun> {
  if (!(await isOwnRun(context, run))) throw new ReinsError("not_found", `You have no run with the id "${run}".`);
  return waitUntilIdleOrTimeout(context, run, waitSeconds);
}

const textBlocks = (...texts: string[]) => texts.map((text) => ({ type: "text" as const, text }));

export async function resultOf(context: RequestContext, work: Promise<CurrentRun>): Promise<CallToolResult> {
  try {
    const run = await work;
    const { id, state } = run;
    const [status, text, { conversation }] = [statusOf(state), await answerTextOf(context, run), state.started];
    // Many hosts show their model only the text, so the text must hold the ids too.
    const next = state.ended
      ? `To reply, pass the conversation "${conversation}".`
      : `Do not send the message again. ${howToFetch(id)}`;
    return {
      content: textBlocks(text, next),
      structuredContent: { status, text, run: id, conversation },
      isError: status === "failed" || status === "cancelled",
    };
  } catch (error) {
    const hint = error instanceof ConversationBusyError ? ` ${howToFetch(error.lastRunId)}` : "";
    return { content: textBlocks(errorForCaller(error).message + hint), isError: true };
  }
}
