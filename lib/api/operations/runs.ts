import { z } from "zod";
import { decide } from "../../approvals/decide";
import { conversationId, timeZone } from "../../channels/shapes";
import { CHANNEL_ROLES, startTurn } from "../../channels/start-turn";
import { jsonObject, message, name } from "../../core/definitions/fields";
import { actorOf } from "../../core/roles";
import { userDetails } from "../../core/users";
import { playedEvent } from "../../engine/debugging/by-hand";
import { forkOf } from "../../engine/debugging/fork";
import { sentRequest } from "../../engine/debugging/sent-request";
import { describable } from "../../engine/prompt/tools/definitions";
import { watch } from "../../engine/runner/watch";
import { OF_A_RUN, OF_AN_AGENT, operation, UNAUDITED } from "../operation";
import { resultDownload } from "../result-download";
import { runSchema, showRun } from "../run-view";
import { byId, caller, decisionFields, idempotencyKey, result, versionName } from "../shapes";

const wait = z.boolean().default(false).describe("Answer only once the run has ended or waits for a person.");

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
  input: message.optional().describe("Replaces the user's message."),
  model: name.optional().describe("Replaces the agent's model."),
  draft: z.boolean().optional().describe("Continue with the agent's current draft, in place of the run's snapshot."),
});

export const runs = {
  start: operation(CHANNEL_ROLES.api, "POST /runs", "Run an agent")
    .meta(OF_AN_AGENT)
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        agent: name,
        input: message,
        version: versionName
          .optional()
          .describe('A number, "published" or "draft". By default "draft" for builders, and "published" for others.'),
        idempotencyKey,
        conversation: conversationId
          .optional()
          .describe(
            "The conversation to continue. An unknown id begins a new conversation that belongs to the caller and the user.",
          ),
        timeZone,
        user: userDetails
          .optional()
          .describe("Whom the run acts for. The key vouches for them. From a signed-in builder, it is a test user."),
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
      const run = await startTurn(context, {
        ...given,
        version: given.version,
        via: context.principal.userId ? "playground" : "api",
        idempotency: {
          key: idempotencyKey ?? context.header("idempotency-key"),
          // A token may have been renewed between two attempts of the same request.
          fingerprint: { ...given, tokens: undefined },
        },
        wait,
      });
      return showRun(context, run);
    }),

  get: operation("operator", "GET /runs/{id}", "Read a run")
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
    .input(byId.extend({ step: z.coerce.number<number>().int().nonnegative() }))
    .handler(async ({ input, context }) =>
      sentRequest(context, (await context.runner.read(input.id)).state, input.step),
    ),

  file: operation("operator", "GET /runs/{id}/files/{file}", "Download the whole of a result that was shortened")
    .input(byId.extend({ file: z.string() }))
    .handler(({ input, context }) => resultDownload(context.db, input.id, input.file)),

  decide: operation("operator", "POST /runs/{id}/decisions", "Approve, edit and approve, or deny a waiting call")
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        id: z.string(),
        callId: z.string(),
        seq: z
          .int()
          .optional()
          .describe(
            "From `pending`. Without it, a call's second approval request can be decided only after reading the run.",
          ),
        ...decisionFields,
        wait,
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { wait, ...decision }, context }) =>
      showRun(context, await decide(context, context.principal, decision, wait)),
    ),

  brief: operation("operator", "GET /runs/{id}/brief", "The system prompt and the tools that a run has")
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
        await runner.resume(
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
    .meta(OF_A_RUN)
    .input(forking)
    .handler(async ({ input: { id, ...request }, context }) => void (await forkOf(context, id, request))),

  cancel: operation("operator", "POST /runs/{id}/cancel", "Stop a run")
    .input(byId)
    .output(runSchema)
    .handler(async ({ input, context }) => showRun(context, await context.runner.cancel(input.id))),
};
