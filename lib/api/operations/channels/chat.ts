import { z } from "zod";
import { authorizedAgent } from "../../../access/authorize";
import { decide } from "../../../approvals/decide";
import { withinChatLimits } from "../../../channels/chat/limits";
import { followTurn, turnOf } from "../../../channels/chat/turn-view";
import { chatConversationRuns, ownChatRuns } from "../../../channels/conversations";
import { publishedAgents } from "../../../channels/published-agents";
import { timeZone } from "../../../channels/shapes";
import { CHANNEL_ROLES, startTurn } from "../../../channels/start-turn";
import type { ChatTurn } from "../../../core/chat";
import { message, name } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { STATUSES } from "../../../core/run/run-state";
import type { CurrentRun } from "../../../engine/runner/runner";
import { type Context, OF_AN_AGENT, OF_NO_AGENT, operation, UNAUDITED } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { runSchema } from "../../run-view";
import { decisionFields, idempotencyKey } from "../../shapes";

const id = z.string().regex(/^\w{1,100}$/, "Not an id that Reins gave out");
const ofAgent = z.strictObject({ agent: name });
const ofAgentById = ofAgent.extend({ id });
const wait = z.boolean().default(false).describe("Answer only once the turn has ended or waits for a person.");

const turn = z.object({
  id: z.string().describe("The id of the turn's run."),
  conversation: z.string(),
  input: z.string(),
  status: z.enum(STATUSES),
  activities: z.array(z.string()).describe("The tools that are running, in plain words."),
  questions: runSchema.shape.pending.describe("The approval requests that the caller may decide."),
  waitsForStaff: z.boolean(),
  answer: z.string().optional(),
  changes: z
    .array(z.object({ what: z.string(), certain: z.boolean() }))
    .optional()
    .describe("If it ended with no answer: the changes that took effect before that, or may have."),
  problem: z.string().optional().describe("Set if it failed. The cause is only in the run's trace."),
}) satisfies z.ZodType<ChatTurn>;

/** Visitors can call these operations, so a server error is reported without its cause. */
const chatOperation = (route: Parameters<typeof operation>[1], summary: string) =>
  operation(CHANNEL_ROLES.chat, route, summary)
    .meta(OF_AN_AGENT)
    .use(async ({ next }) => {
      try {
        return await next();
      } catch (error) {
        if (!(error instanceof ReinsError) || error.status < 500) throw error;
        throw new ReinsError("unavailable", "The chat is out of order just now. Try again later.");
      }
    });

const agentIdOf = async (context: Context, name: string) =>
  (await authorizedAgent(context, CHANNEL_ROLES.chat, name)).id;

async function ownRun(context: Context, { agent, id }: z.infer<typeof ofAgentById>): Promise<CurrentRun> {
  const where = { ...ownChatRuns(context, await agentIdOf(context, agent)), id };
  if (await context.db.run.count({ where })) return context.runner.read(id);
  throw new ReinsError("not_found", "There is no such turn.");
}

const turnResponse = async (context: Context, run: CurrentRun, wait: boolean) =>
  turnOf(context, wait ? await context.runner.waitUntilIdle(run.id) : run);

export const chat = {
  agents: operation(CHANNEL_ROLES.chat, "GET /chat", "List the published agents that the caller can chat with")
    .meta(OF_NO_AGENT)
    .input(z.object({ ...paging, name: name.optional().describe("Only this one.") }))
    .output(
      pageSchema(z.object({ name: z.string(), description: z.string().optional(), suggestions: z.array(z.string()) })),
    )
    .handler(async ({ input, context }) =>
      pageOf(await publishedAgents(context, "chat", input.name), input, ({ name, spec }) => ({
        name,
        description: spec.description,
        suggestions: spec.suggestions ?? [],
      })),
    ),

  conversations: chatOperation("GET /chat/{agent}/conversations", "List the caller's conversations, newest first")
    .input(ofAgent.extend({ ...paging, cursor: id.optional().describe("The `next` of the previous page.") }))
    .output(pageSchema(z.object({ id: z.string(), title: z.string(), createdAt: z.string() })))
    .handler(async ({ input: { agent, limit, cursor }, context }) => {
      const ownRuns = ownChatRuns(context, await agentIdOf(context, agent));
      const { startedBy: ownerId, ...ofAgentInChat } = ownRuns;
      const found = await context.db.conversation.findMany({
        where: { ...ofAgentInChat, ownerId, id: { lte: cursor } },
        select: { id: true },
        orderBy: { id: "desc" },
        take: limit + 1,
      });
      // The title is read from the earliest run that is left, so that a deleted message is not kept as a title.
      const firstRuns = await context.db.run.findMany({
        where: { ...ownRuns, conversation: { in: found.slice(0, limit).map(({ id }) => id) } },
        select: { conversation: true, input: true, createdAt: true },
        orderBy: [{ conversation: "desc" }, { turn: "asc" }],
        distinct: "conversation",
      });
      const items = firstRuns.map((run) => ({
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
      for (const { id } of await chatConversationRuns(context, await agentIdOf(context, input.agent), input.id))
        turns.push(await turnOf(context, await context.runner.read(id)));
      return { turns };
    }),

  send: chatOperation("POST /chat/{agent}/turns", "Send a message to the published version")
    .meta(UNAUDITED)
    .input(
      ofAgent.extend({
        input: message,
        conversation: id.optional().describe("The conversation to continue. It must belong to the caller."),
        idempotencyKey,
        timeZone,
        wait,
      }),
    )
    .output(turn)
    .handler(async ({ input: { wait, idempotencyKey, ...request }, context }) => {
      const run = await startTurn(context, {
        ...request,
        via: "chat",
        version: "published",
        idempotency: {
          key: idempotencyKey ?? context.header("idempotency-key"),
          fingerprint: { agentId: await agentIdOf(context, request.agent), input: request.input },
        },
      });
      return turnResponse(context, run, wait);
    }),

  follow: chatOperation(
    "GET /chat/{agent}/turns/{id}/events",
    "Stream a turn as server-sent events: `{ turn }` at each change, and `{ writing: { from, text } }` for its answer",
  )
    .input(ofAgentById)
    .handler(async ({ input, context }) => {
      const disconnected = context.disconnected();
      return followTurn(context, await ownRun(context, input), disconnected);
    }),

  decide: chatOperation(
    "POST /chat/{agent}/turns/{id}/decisions",
    "Decide one of the approval requests in a turn's `questions`",
  )
    .meta(UNAUDITED)
    .input(
      ofAgentById.extend({
        callId: z.string(),
        seq: z.int().describe("The `seq` of the approval request."),
        ...decisionFields,
        wait,
      }),
    )
    .output(turn)
    .handler(async ({ input: { agent, wait, ...decision }, context }) => {
      const { id, callId, seq, body, note = "" } = decision;
      const { questions } = await turnOf(context, await ownRun(context, { agent, id }));
      // With `seq`, the decision cannot apply to a later approval request, which may be for staff.
      const request = questions.find((each) => each.callId === callId && each.seq === seq);
      if (!request) throw new ReinsError("conflict", "You cannot decide that request, or it was decided already.");
      const added = body ? stringifyJson(body).length - stringifyJson(request.command.body).length : 0;
      const length = note.length + Math.max(0, added);
      const run = await withinChatLimits(context, { kind: "decision", length }, () =>
        decide(context, context.principal, decision, false),
      );
      return turnResponse(context, run, wait);
    }),

  stop: chatOperation("POST /chat/{agent}/turns/{id}/cancel", "Stop a turn")
    .meta(UNAUDITED)
    .input(ofAgentById)
    .output(turn)
    .handler(async ({ input, context }) =>
      turnOf(context, await context.runner.cancel((await ownRun(context, input)).id)),
    ),
};
