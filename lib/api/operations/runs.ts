import { z } from "zod";
import { freeze } from "../../catalog/freeze";
import { jsonObject, name } from "../../core/definitions/fields";
import { LIMITS } from "../../core/limits";
import { STATUSES, type Status } from "../../core/run-state";
import { sentRequest } from "../../runner/sent-request";
import { watch } from "../../runner/watch";
import { operation } from "../operation";
import { pageSchema, paging } from "../paging";
import { runSchema, viewOf } from "../run-view";
import { caller, timeZone } from "../shapes";

const byId = z.object({ id: z.string() });

const wait = z.boolean().default(false).describe("Answer only once the run has ended or waits for a person.");

const conversation = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, "Expected 1 to 200 characters on one line");

const runSummary = z.object({
  ...runSchema.pick({ id: true, agent: true, conversation: true, status: true, workedMs: true, createdAt: true }).shape,
  input: z.string().describe("Its beginning."),
  outcome: z.string().nullable().describe("The beginning of the output or error."),
  parent: z.string().nullable().describe("The run that called this agent as a tool."),
  steps: z.int(),
  errors: z.int().describe("Steps that hold an error."),
  tokens: z.int(),
  cost: z.number().nullable(),
});

export const runs = {
  start: operation("builder", "POST /runs", "Run an agent")
    .input(
      z.strictObject({
        agent: name,
        input: z.string().max(LIMITS.inputLength).regex(/\S/, "The message is empty"),
        conversation: conversation.optional().describe("Continues that conversation, or begins one under this id."),
        timeZone,
        ...caller,
        wait,
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { agent, wait, ...request }, context }) =>
      viewOf(await context.runner.start({ ...request, snapshot: await freeze(context, agent) }, wait)),
    ),

  list: operation("builder", "GET /runs", "List runs, newest first")
    .input(
      z.object({
        ...paging,
        agent: name.optional(),
        status: z.enum(STATUSES).optional(),
        conversation: conversation.optional(),
      }),
    )
    .output(pageSchema(runSummary))
    .handler(async ({ input: { limit, cursor, ...filter }, context: { db } }) => {
      const rows = await db.run.findMany({
        where: { ...filter, id: { lt: cursor } },
        orderBy: { id: "desc" },
        take: limit + 1,
      });
      const items = rows
        .slice(0, limit)
        .map((row) => ({ ...row, status: row.status as Status, createdAt: row.createdAt.toISOString() }));
      return { items, next: rows.length > limit ? items.at(-1)?.id : undefined };
    }),

  get: operation("builder", "GET /runs/{id}", "Read a run")
    .input(byId)
    .output(runSchema)
    .handler(async ({ input, context }) => viewOf(await context.runner.read(input.id))),

  events: operation(
    "builder",
    "GET /runs/{id}/events",
    "Stream a run's log and tokens as server-sent events; resumes from Last-Event-ID",
  )
    .input(
      byId.extend({
        from: z.coerce.number<number>().int().nonnegative().default(0).describe("The first `seq` wanted."),
      }),
    )
    .handler(({ input, context, lastEventId }) =>
      watch(context, input.id, Number(lastEventId) + 1 || input.from, context.disconnected()),
    ),

  request: operation(
    "builder",
    "GET /runs/{id}/steps/{step}/request",
    "The request that the model was sent at a step, counted from 0",
  )
    .input(byId.extend({ step: z.coerce.number<number>().int().nonnegative() }))
    .handler(async ({ input, context }) =>
      sentRequest(context, (await context.runner.read(input.id)).state, input.step),
    ),

  decide: operation("builder", "POST /runs/{id}/decisions", "Approve, edit and approve, or deny a waiting call")
    .input(
      z.strictObject({
        id: z.string(),
        callId: z.string(),
        decision: z.enum(["approve", "deny"]),
        body: jsonObject.optional().describe("The whole input to run with, in place of the model's."),
        note: z.string().max(10_000).optional().describe("Told to the model."),
        wait,
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { id, callId, wait, ...decision }, context: { runner, principal } }) =>
      viewOf(await runner.decide(id, callId, { ...decision, by: principal.name }, wait)),
    ),

  cancel: operation("builder", "POST /runs/{id}/cancel", "Stop a run")
    .input(byId)
    .output(runSchema)
    .handler(async ({ input, context }) => viewOf(await context.runner.cancel(input.id))),
};
