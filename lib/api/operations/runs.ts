import { z } from "zod";
import { decide } from "../../approvals/decide";
import { snapshotToRun } from "../../building/publishing/versions";
import { jsonObject, message, name } from "../../core/definitions/fields";
import { ReinsError } from "../../core/errors";
import { actorOf, allows } from "../../core/roles";
import { playedEvent } from "../../engine/debugging/by-hand";
import { forkOf } from "../../engine/debugging/fork";
import { sentRequest } from "../../engine/debugging/sent-request";
import { describable } from "../../engine/prompt/tools/definitions";
import { checkFaults } from "../../engine/runner/steps/rehearsal";
import { watch } from "../../engine/runner/watch";
import { runIdFor } from "../../store/idempotency";
import { OF_A_RUN, OF_AN_AGENT, operation, UNAUDITED } from "../operation";
import { resultDownload } from "../result-download";
import { runSchema, showRun } from "../run-view";
import { byId, caller, decisionFields, idempotencyKey, result, timeZone, versionName } from "../shapes";

const wait = z.boolean().default(false).describe("Answer only once the run has ended or waits for a person.");

export const conversationId = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, "Expected 1 to 200 characters on one line");

const fault = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("timeout") }),
  z.strictObject({ kind: z.literal("status"), status: z.int().min(400).max(599), body: z.string().optional() }),
  z.strictObject({ kind: z.literal("empty") }),
  z.strictObject({ kind: z.literal("value"), text: z.string() }),
]);

const forking = z.strictObject({
  id: z.string(),
  keep: z.int().nonnegative().describe("How many steps to keep. Their calls are not made again."),
  result: result.extend({ callId: z.string() }).optional().describe("Replaces the result of one kept call."),
  input: message.optional().describe("Another message."),
  model: name.optional().describe("Another model."),
  draft: z.boolean().optional().describe("Go on with the agent as it is now, not as it was."),
});

export const runs = {
  start: operation("operator", "POST /runs", "Run an agent")
    .meta(OF_AN_AGENT)
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        agent: name,
        input: message,
        version: versionName
          .optional()
          .describe('A number, "published" or "draft". Left out: the draft for builders, and else the published one.'),
        idempotencyKey,
        conversation: conversationId
          .optional()
          .describe("Continues that conversation, or begins one of the caller's own under this id."),
        timeZone,
        ...caller,
        faults: z
          .record(z.string(), fault)
          .optional()
          .describe("Rehearses these tools, by name, in place of calling them."),
        byHand: z.boolean().optional().describe("The run waits for a person to write each step in the model's place."),
        wait,
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { wait, idempotencyKey, ...given }, context }) => {
      const { principal, db, runner, snapshots } = context;
      const builds = allows(principal.role, "builder");
      const { agent, version = builds ? "draft" : "published", ...request } = given;
      const made = await snapshotToRun(context, principal, agent, version);
      if ((request.faults || request.byHand) && !builds)
        throw new ReinsError("forbidden", "Rehearsing needs the builder role.");
      if (request.faults) checkFaults(request.faults, await snapshots.load(made.snapshot));
      const key = idempotencyKey ?? context.header("idempotency-key");
      // A token may have been renewed between the attempts.
      const id = key ? await runIdFor(db, principal, key, { ...given, tokens: undefined }) : undefined;
      const via = principal.userId ? "playground" : "api";
      const asksBeforeChanges = request.byHand ? "by-hand" : undefined;
      return showRun(
        context,
        await runner.start({ ...request, ...made, id, via, asksBeforeChanges, by: actorOf(principal) }, wait),
      );
    }),

  get: operation("operator", "GET /runs/{id}", "Read a run")
    .meta(OF_A_RUN)
    .input(byId)
    .output(runSchema)
    .handler(async ({ input, context }) => showRun(context, await context.runner.read(input.id))),

  events: operation(
    "operator",
    "GET /runs/{id}/events",
    "Stream a run's log and tokens as server-sent events; resumes from Last-Event-ID",
  )
    .meta(OF_A_RUN)
    .input(
      byId.extend({
        from: z.coerce.number<number>().int().nonnegative().default(0).describe("The first `seq` wanted."),
      }),
    )
    .handler(({ input, context, lastEventId }) =>
      watch(context, input.id, Number(lastEventId) + 1 || input.from, context.disconnected()),
    ),

  request: operation(
    "operator",
    "GET /runs/{id}/steps/{step}/request",
    "The request that the model was sent at a step, counted from 0",
  )
    .meta(OF_A_RUN)
    .input(byId.extend({ step: z.coerce.number<number>().int().nonnegative() }))
    .handler(async ({ input, context }) =>
      sentRequest(context, (await context.runner.read(input.id)).state, input.step),
    ),

  file: operation("operator", "GET /runs/{id}/files/{file}", "Download the whole of a result that was shortened")
    .meta(OF_A_RUN)
    .input(byId.extend({ file: z.string() }))
    .handler(({ input, context }) => resultDownload(context.db, input.id, input.file)),

  decide: operation("operator", "POST /runs/{id}/decisions", "Approve, edit and approve, or deny a waiting call")
    .meta(OF_A_RUN)
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        id: z.string(),
        callId: z.string(),
        seq: z
          .int()
          .optional()
          .describe(
            "The pending question's. Without it, a call's later question can be answered only after reading the run.",
          ),
        ...decisionFields,
        wait,
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { wait, ...verdict }, context }) =>
      showRun(context, await decide(context, context.principal, verdict, wait)),
    ),

  brief: operation("operator", "GET /runs/{id}/brief", "The system prompt and the tools that a run has")
    .meta(OF_A_RUN)
    .input(byId)
    .output(
      z.object({
        system: z.string(),
        tools: z.array(z.object({ name: z.string(), description: z.string(), schema: jsonObject })),
      }),
    )
    .handler(async ({ input, context: { runner, snapshots } }) => {
      const { system, tools } = await snapshots.load((await runner.read(input.id)).state.started.snapshot);
      return { system, tools: tools.map(describable) };
    }),

  reply: operation("builder", "POST /runs/{id}/replies", "Write the next step of a run that is played by hand")
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        id: z.string(),
        step: z.int().nonnegative().describe("The step being written, counted from 0."),
        command: z.strictObject({ name: z.string(), body: jsonObject }).describe("A tool, or Finish with an `answer`."),
        wait,
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { id, wait, ...played }, context }) => {
      const { runner, snapshots, catalog, principal } = context;
      const snapshot = await snapshots.load((await runner.read(id)).state.started.snapshot);
      return showRun(
        context,
        await runner.answer(
          id,
          (state) => playedEvent(catalog, snapshot, state, { ...played, by: principal.name }),
          wait,
        ),
      );
    }),

  fork: operation("builder", "POST /runs/{id}/forks", "Start a new run from the first steps of this one")
    .meta(UNAUDITED)
    .input(forking.extend({ tokens: caller.tokens, wait }))
    .output(runSchema)
    .handler(async ({ input: { id, wait, ...request }, context }) =>
      showRun(
        context,
        await context.runner.start({ ...(await forkOf(context, id, request)), by: actorOf(context.principal) }, wait),
      ),
    ),

  previewFork: operation("builder", "POST /previews/fork", "Check that a fork would be accepted")
    .input(forking)
    .handler(async ({ input: { id, ...request }, context }) => void (await forkOf(context, id, request))),

  cancel: operation("operator", "POST /runs/{id}/cancel", "Stop a run")
    .meta(OF_A_RUN)
    .input(byId)
    .output(runSchema)
    .handler(async ({ input, context }) => showRun(context, await context.runner.cancel(input.id))),
};
