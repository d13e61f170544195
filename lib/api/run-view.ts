import { z } from "zod";
import { noteShown } from "../approvals/decide";
import { json, jsonObject } from "../core/definitions/fields";
import { VIAS } from "../core/run/events";
import { isUnmetered, pendingApprovals, STATUSES, statusOf, workedMs } from "../core/run/run-state";
import { spentBy } from "../core/run/spending";
import { kindOf, RUN_KINDS } from "../core/run/staging";
import type { CurrentRun } from "../engine/runner/runner";
import type { Context } from "./operation";
import { result, user } from "./shapes";

const command = z.object({ name: z.string(), body: json });

const call = z.object({
  id: z.string(),
  command: command.describe("What the model asked for."),
  written: json.optional().describe("The input as the model wrote it, where it was converted to the schema's types."),
  edited: jsonObject.optional().describe("The input that ran, if a person edited it."),
  result: result.optional(),
  file: z.string().optional().describe("If the result was shortened, the file of this run that holds all of it."),
  supplied: z
    .enum(["fork", "rehearsal", "mock"])
    .optional()
    .describe("Where the result came from, if the tool was not called."),
  innerRun: z.string().optional().describe("For a call to an agent, that agent's run."),
  ms: z.number().optional(),
});

const failure = z.object({ code: z.string(), message: z.string() });

const modelName = z.object({ name: z.string() });

const failedAttempts = z.array(
  z.object({ model: modelName, error: failure, retryAfterMs: z.number().optional(), ms: z.number() }),
);

const step = z.object({
  model: modelName,
  failures: failedAttempts.describe("The attempts that failed before this reply came."),
  thoughts: z.object({ text: z.string(), reasoning: z.string(), plan: z.string(), criticism: z.string() }).partial(),
  calls: z.array(call),
  problem: z.string().optional().describe("Why the reply could not be used, and was sent back for repair."),
  conversion: z.string().optional().describe("How the reply was read, if it did not follow the protocol."),
  dropped: z
    .object({ runs: z.int(), steps: z.int(), resultLength: z.int().optional() })
    .optional()
    .describe("History left out, and the length that results were cut to, to fit the context window."),
  ms: z.number(),
});

/** This schema also limits what callers see of a run's state, because parsing drops every other field. */
export const runSchema = z.object({
  id: z.string(),
  agent: z.string(),
  version: z.int().optional().describe("The published version that produced it. Left out for the draft."),
  snapshot: z.string().describe("Identifies the agent, its prompt and its tools exactly as this run had them."),
  via: z.enum(VIAS).optional(),
  user: user.extend({ attributes: jsonObject.optional() }).optional().describe("Whom the run acts for."),
  kind: z.enum(RUN_KINDS),
  fork: z
    .object({ run: z.string(), keep: z.int() })
    .optional()
    .describe("Usage, cost and time leave out the kept steps."),
  conversation: z.string(),
  input: z.string(),
  status: z.enum(STATUSES),
  output: z.string().optional(),
  error: failure.optional(),
  pending: z.array(
    z.object({
      callId: z.string(),
      seq: z.int().describe("Distinguishes this approval request from a later one about the same call."),
      reason: z.enum(["confirm", "outcome-unknown"]),
      text: z.string(),
      command,
      inputSchema: jsonObject,
    }),
  ),
  steps: z.array(step).describe("One per model reply."),
  failures: failedAttempts.describe("Failed attempts at the step after the last."),
  usage: z.object({
    input: z.number(),
    output: z.number(),
    cached: z.number().describe("The part of `input` read from a cache."),
  }),
  unmetered: z.boolean().optional().describe("The provider reported no usage for some step, so `usage` is too low."),
  cost: z.number().optional().describe("In US dollars. Left out when a price is unknown."),
  totalCost: z.number().optional().describe("`cost` plus the cost of the agents that it called, once they have ended."),
  workedMs: z.number(),
  createdAt: z.string(),
});

/** Returns the run's view. If the caller is still connected, records that it saw the run's approval requests. */
export async function showRun(context: Context, run: CurrentRun): Promise<z.input<typeof runSchema>> {
  const view = viewOf(run);
  if (view.pending.length > 0 && !context.disconnected().aborted) await noteShown(context.db, context.principal, run);
  return view;
}

export function viewOf({ id, agent, state }: CurrentRun): z.input<typeof runSchema> {
  const { started, ended, steps, failures, usage, cost } = state;
  return {
    id,
    agent,
    version: started.version,
    snapshot: started.snapshot,
    via: started.via,
    user: started.user,
    kind: kindOf(started),
    fork: started.fork,
    conversation: started.conversation,
    input: started.input,
    status: statusOf(state),
    output: ended?.output,
    error: ended?.error,
    pending: pendingApprovals(state),
    steps,
    failures,
    usage,
    unmetered: isUnmetered(state) || undefined,
    cost,
    totalCost: spentBy(state).cost,
    workedMs: workedMs(state),
    createdAt: new Date(started.at).toISOString(),
  };
}
