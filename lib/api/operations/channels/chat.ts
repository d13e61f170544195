import { z } from "zod";
import { decide } from "../../../approvals/decide";
import { agentFor, publishedAgents, snapshotToRun } from "../../../building/publishing/versions";
import { follow } from "../../../channels/chat/follow";
import { withinChatLimits } from "../../../channels/chat/limits";
import { turnOf } from "../../../channels/chat/turn";
import type { ChatTurn } from "../../../core/chat";
import { message, name } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { actorOf } from "../../../core/roles";
import { STATUSES } from "../../../core/run/run-state";
import type { CurrentRun } from "../../../engine/runner/runner";
import { runIdFor, runOfKey } from "../../../store/idempotency";
import { type Context, OF_AN_AGENT, OF_NO_AGENT, operation, UNAUDITED } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { runSchema } from "../../run-view";
import { decisionFields, idempotencyKey, timeZone } from "../../shapes";

const id = z.string().regex(/^\w{1,100}$/, "Not an id that Reins gave out");
const ofAgent = z.strictObject({ agent: name });
const ofAgentById = ofAgent.extend({ id });
const wait = z.boolean().default(false).describe("Answer only once the turn has ended or waits for a person.");

const turn = z.object({
  id: z.string().describe("Its run's."),
  conversation: z.string(),
  input: z.string(),
  status: z.enum(STATUSES),
  activities: z.array(z.string()).describe("The tools that are at work, in plain words."),
  questions: runSchema.shape.pending.describe("Those that the caller may answer."),
  waitsForStaff: z.boolean(),
  answer: z.string().optional(),
  changes: z
    .array(z.object({ what: z.string(), certain: z.boolean() }))
    .optional()
    .describe("If it ended with no answer: the changes that went through before that, or may have."),
  problem: z.string().optional().describe("Set if it failed. The cause is only in the run's trace."),
}) satisfies z.ZodType<ChatTurn>;

/** Open to everyone from a visitor up, so the server's own troubles are told without their cause. */
const chatOperation = (route: Parameters<typeof operation>[1], summary: string) =>
  operation("visitor", route, summary)
    .meta(OF_AN_AGENT)
    .use(async ({ next }) => {
      try {
        return await next();
      } catch (error) {
        if (!(error instanceof ReinsError) || error.status < 500) throw error;
        throw new ReinsError("unavailable", "The chat is out of order just now. Try again later.");
      }
    });

/** Whatever their role, callers have only the runs here that they started here. */
const own = ({ catalog, principal }: Context, agent: string) => ({
  agentId: agentFor(catalog, principal, agent).id,
  startedBy: principal.id,
  via: "chat",
});

async function ownRun(context: Context, { agent, id }: z.infer<typeof ofAgentById>): Promise<CurrentRun> {
  if (await context.db.run.count({ where: { ...own(context, agent), id } })) return context.runner.read(id);
  throw new ReinsError("not_found", "There is no such turn.");
}

async function runsOf(context: Context, agent: string, conversation: string): Promise<{ id: string }[]> {
  const where = { ...own(context, agent), conversation };
  const runs = await context.db.run.findMany({ where, select: { id: true }, orderBy: { turn: "asc" } });
  if (runs.length > 0) return runs;
  throw new ReinsError("not_found", "There is no such conversation.");
}

const replyWith = async (context: Context, run: CurrentRun, wait: boolean) =>
  turnOf(context, wait ? await context.runner.waitUntilIdle(run.id) : run);

export const chat = {
  agents: operation("visitor", "GET /chat", "List the published agents that the caller can chat with")
    .meta(OF_NO_AGENT)
    .input(z.object({ ...paging, name: name.optional().describe("Only this one.") }))
    .output(
      pageSchema(z.object({ name: z.string(), description: z.string().optional(), suggestions: z.array(z.string()) })),
    )
    .handler(async ({ input, context }) =>
      pageOf(await publishedAgents(context, context.principal, input.name), input, ({ name, spec }) => ({
        name,
        description: spec.description,
        suggestions: spec.suggestions ?? [],
      })),
    ),

  conversations: chatOperation("GET /chat/{agent}/conversations", "List the caller's conversations, newest first")
    .input(ofAgent.extend({ ...paging, cursor: id.optional().describe("The `next` of the page before.") }))
    .output(pageSchema(z.object({ id: z.string(), title: z.string(), createdAt: z.string() })))
    .handler(async ({ input: { agent, limit, cursor }, context }) => {
      const { startedBy: ownerId, ...ofAgentInChat } = own(context, agent);
      const found = await context.db.conversation.findMany({
        where: { ...ofAgentInChat, ownerId, id: { lte: cursor } },
        select: { id: true },
        orderBy: { id: "desc" },
        take: limit + 1,
      });
      // The title is read from the earliest run that is left, so that a deleted message is not kept as a title.
      const openings = await context.db.run.findMany({
        where: { ...own(context, agent), conversation: { in: found.slice(0, limit).map(({ id }) => id) } },
        select: { conversation: true, input: true, createdAt: true },
        orderBy: [{ conversation: "desc" }, { turn: "asc" }],
        distinct: "conversation",
      });
      const items = openings.map((run) => ({
        id: run.conversation,
        title: run.input,
        createdAt: run.createdAt.toISOString(),
      }));
      return { items, next: found[limit]?.id };
    }),

  conversation: chatOperation("GET /chat/{agent}/conversations/{id}", "Read one of the caller's conversations")
    .input(ofAgentById)
    .output(z.object({ turns: z.array(turn) }))
    .handler(async ({ input, context }) => {
      const turns = [];
      for (const { id } of await runsOf(context, input.agent, input.id))
        turns.push(await turnOf(context, await context.runner.read(id)));
      return { turns };
    }),

  send: chatOperation("POST /chat/{agent}/turns", "Send a message to the published version")
    .meta(UNAUDITED)
    .input(
      ofAgent.extend({
        input: message,
        conversation: id.optional().describe("Continues that conversation, which must be the caller's."),
        idempotencyKey,
        timeZone,
        wait,
      }),
    )
    .output(turn)
    .handler(async ({ input: { agent, wait, idempotencyKey, ...request }, context }) => {
      const { db, principal, runner } = context;
      const made = await snapshotToRun(context, principal, agent, "published");
      if (request.conversation) await runsOf(context, agent, request.conversation);
      const key = idempotencyKey ?? context.header("idempotency-key");
      const fingerprint = { agentId: own(context, agent).agentId, input: request.input };
      const sent = key && (await runOfKey(db, principal, key, fingerprint));
      if (sent) return replyWith(context, await runner.read(sent), wait);
      const run = await withinChatLimits(context, { kind: "message", length: request.input.length }, async () =>
        runner.start(
          {
            ...request,
            ...made,
            id: key && (await runIdFor(db, principal, key, fingerprint)),
            via: "chat",
            by: actorOf(principal),
          },
          false,
        ),
      );
      return replyWith(context, run, wait);
    }),

  follow: chatOperation(
    "GET /chat/{agent}/turns/{id}/events",
    "Stream a turn as server-sent events: `{ turn }` at each change, and `{ writing: { from, text } }` for its answer",
  )
    .input(ofAgentById)
    .handler(async ({ input, context }) => {
      const disconnected = context.disconnected();
      return follow(context, await ownRun(context, input), disconnected);
    }),

  decide: chatOperation("POST /chat/{agent}/turns/{id}/decisions", "Answer one of a turn's `questions`")
    .meta(UNAUDITED)
    .input(
      ofAgentById.extend({
        callId: z.string(),
        seq: z.int().describe("The question's."),
        ...decisionFields,
        wait,
      }),
    )
    .output(turn)
    .handler(async ({ input: { agent, wait, ...verdict }, context }) => {
      const { id, callId, seq, body, note = "" } = verdict;
      const { questions } = await turnOf(context, await ownRun(context, { agent, id }));
      // With `seq`, the decision cannot land on a later question, which may be for staff.
      const question = questions.find((each) => each.callId === callId && each.seq === seq);
      if (!question) throw new ReinsError("conflict", "That question is not yours to answer, or was answered already.");
      const added = body ? stringifyJson(body).length - stringifyJson(question.command.body).length : 0;
      const length = note.length + Math.max(0, added);
      const run = await withinChatLimits(context, { kind: "decision", length }, () =>
        decide(context, actorOf(context.principal), verdict, false),
      );
      return replyWith(context, run, wait);
    }),

  stop: chatOperation("POST /chat/{agent}/turns/{id}/cancel", "Stop a turn")
    .meta(UNAUDITED)
    .input(ofAgentById)
    .output(turn)
    .handler(async ({ input, context }) =>
      turnOf(context, await context.runner.cancel((await ownRun(context, input)).id)),
    ),
};
