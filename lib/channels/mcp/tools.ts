import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Context } from "../../api/operation";
import { conversationId } from "../../api/operations/runs";
import { timeZone } from "../../api/shapes";
import { snapshotToRun } from "../../building/publishing/versions";
import { message } from "../../core/definitions/fields";
import { ReinsError } from "../../core/errors";
import { actorOf } from "../../core/roles";
import { isOver, STATUSES, type Status, statusOf } from "../../core/run/run-state";
import type { CurrentRun } from "../../engine/runner/runner";
import { errorForCaller, isOwnRun, lastRunOf, replyTextOf } from "../reply-text";

export const OUTCOME_TOOL = "get_outcome";

/** Clients give up after a minute, and their model would then send the message again. */
const WAIT_SECONDS = { usual: 45, most: 600 };

const waitSeconds = z
  .number()
  .min(0)
  .max(WAIT_SECONDS.most)
  .default(WAIT_SECONDS.usual)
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

export const outcomeOutput = z.object({
  status: z.enum(STATUSES),
  text: z.string().describe("The answer, or why there is none."),
  run: z.string(),
  conversation: z.string(),
});

const howToFetch = (id: string) => `Call ${OUTCOME_TOOL} with the run "${id}" later.`;

/** The run once it has ended or waits, or as it is when the time is up. */
async function restWithin({ runner }: Context, id: string, seconds: number): Promise<CurrentRun> {
  const timer = new AbortController();
  const timeUp = sleep(seconds * 1000, undefined, { signal: timer.signal });
  return (await Promise.race([runner.waitUntilIdle(id), timeUp]).finally(() => timer.abort())) ?? runner.read(id);
}

async function checkConversation(context: Context, conversation: string): Promise<void> {
  const { db, principal } = context;
  const where = { ownerId: principal.id, OR: [{ id: conversation }, { name: conversation }] };
  const id = (await db.conversation.findFirst({ where }))?.id ?? "";
  const last = await lastRunOf(context, id);
  const starters = await db.run.groupBy({ by: ["startedBy"], where: { conversation: id } });
  if (!last || starters.some(({ startedBy }) => startedBy !== principal.id))
    throw new ReinsError("not_found", "You have no such conversation. Leave it out to begin a new one.");
  if (!isOver(last.status as Status))
    throw new ReinsError("conflict", `This was not sent, as the last message is not done yet. ${howToFetch(last.id)}`);
}

export async function askAgent(context: Context, agent: string, given: z.infer<typeof askInput>): Promise<CurrentRun> {
  const { message: input, conversation, timeZone, waitSeconds } = given;
  const { principal, runner } = context;
  if (conversation) await checkConversation(context, conversation);
  const made = await snapshotToRun(context, principal, agent, "published");
  const { id } = await runner.start(
    { ...made, input, conversation, timeZone, via: "mcp", by: actorOf(principal) },
    false,
  );
  return restWithin(context, id, waitSeconds);
}

export async function getOutcome(
  context: Context,
  { run, waitSeconds }: z.infer<typeof outcomeInput>,
): Promise<CurrentRun> {
  if (!(await isOwnRun(context, run))) throw new ReinsError("not_found", `You have no run with the id "${run}".`);
  return restWithin(context, run, waitSeconds);
}

const textBlocks = (...texts: string[]) => texts.map((text) => ({ type: "text" as const, text }));

export async function resultOf(context: Context, work: Promise<CurrentRun>): Promise<CallToolResult> {
  try {
    const run = await work;
    const { id, state } = run;
    const [status, text, { conversation }] = [statusOf(state), await replyTextOf(context, run), state.started];
    // Many hosts show their model only the text, so that has to hold the ids too.
    const next = state.ended
      ? `To reply, pass the conversation "${conversation}".`
      : `Do not send the message again. ${howToFetch(id)}`;
    return {
      content: textBlocks(text, next),
      structuredContent: { status, text, run: id, conversation },
      isError: status === "failed" || status === "cancelled",
    };
  } catch (error) {
    return { content: textBlocks(errorForCaller(error).message), isError: true };
  }
}
