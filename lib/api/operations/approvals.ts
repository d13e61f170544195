import { z } from "zod";
import { countRetrying, testAnnouncement } from "../../approvals/announcements";
import { EARLIER, messagesBefore } from "../../approvals/earlier-turns";
import { countInbox, listInbox, MAX_COUNT, openRequestsOf, type RunWithRequests } from "../../approvals/inbox";
import { previewRule } from "../../approvals/rule-preview";
import { deliver, lastDelivery, removeWebhook, setWebhook, webhookOf } from "../../approvals/webhook";
import { refusalOf } from "../../approvals/who-decides";
import { approvalRuleFields, RULE_LIMITS } from "../../core/definitions/approval-rule";
import { jsonObject, name } from "../../core/definitions/fields";
import { toolSchema } from "../../core/definitions/tool";
import { ReinsError } from "../../core/errors";
import { pathToApproval } from "../../core/run/approvals";
import { newId } from "../../store/database";
import { PREVIEW_LENGTH } from "../../store/runs/run-rows";
import { pathOfPage } from "../../store/stores";
import { type Context, OF_A_RUN, OF_AN_AGENT, operation } from "../operation";
import { pageSchema } from "../paging";
import { runSchema, showRun } from "../run-view";
import { byId } from "../shapes";

const PAGE = { usual: 50, most: 500 };

const ofAgent = z.object({ agent: name.optional() });

const filterOf = ({ catalog }: Context, { agent }: z.infer<typeof ofAgent>) => ({
  projectId: catalog.projectId,
  agentId: agent && (catalog.agentCalled(agent)?.id ?? ""),
});

const verdict = z.object({
  asks: z.enum(["nobody", "visitor", "staff"]).describe("Who must confirm the call."),
  reason: z.string(),
});

const user = z.object({
  issuer: z.string(),
  id: z.string(),
  name: z.string().optional(),
  email: z.string().optional(),
  attributes: jsonObject.optional(),
});

const waitingRun = runSchema.pick({ id: true, agent: true, version: true, via: true, kind: true }).extend({
  by: z
    .object({ id: z.string(), name: z.string() })
    .optional()
    .describe("The person, key, visitor or trigger that started it."),
  user: user.optional().describe("Whom it acts for."),
  input: z.string().describe(`The first ${PREVIEW_LENGTH} characters of the message.`),
  pending: z.array(
    runSchema.shape.pending.element.extend({
      bound: jsonObject.optional().describe("The values of the tool's bound inputs, with secrets masked."),
      verdict: verdict.optional().describe("What the tool's rule says of the call."),
      approvers: approvalRuleFields.approvers,
      refusal: z.string().optional().describe("Why the caller may not approve it. Left out if they may."),
      askedAt: z.string(),
      expiresAt: z.string().optional(),
      url: z.string().describe("The page on which a person can decide it."),
    }),
  ),
});

const show = async (context: Context, run: RunWithRequests) => ({
  ...(await showRun(context, run)),
  by: run.state.started.by,
  user: run.state.started.user,
  input: run.state.started.input.slice(0, PREVIEW_LENGTH).toWellFormed(),
  pending: await Promise.all(
    run.requests.map(async (request) => ({
      ...request,
      refusal: await refusalOf(context.db, context.principal, run.state.started, request.approvers),
      askedAt: request.askedAt.toISOString(),
      expiresAt: request.expiresAt?.toISOString(),
      url: context.access.publicUrl + pathOfPage(context, pathToApproval(run.id, request.seq)),
    })),
  ),
});

const address = z
  .url({ protocol: /^https?$/, error: "Expected an address that starts with http:// or https://", abort: true })
  .max(2000)
  .refine((text) => {
    const { username, password } = new URL(text);
    return !username && !password;
  }, "A user name and password in the address would not be sent. Have the receiver check the signature");

const delivery = z.object({ at: z.string(), problem: z.string().optional().describe("Left out if it arrived.") });

export const approvals = {
  list: operation("operator", "GET /approvals", "List the runs that wait for a decision, oldest first")
    .meta(OF_AN_AGENT)
    .input(
      ofAgent.extend({
        limit: z.coerce.number<number>().int().min(1).max(PAGE.most).default(PAGE.usual),
        cursor: z.string().regex(/^\w+$/, "Expected the `next` of the page before").optional(),
      }),
    )
    .output(pageSchema(waitingRun))
    .handler(async ({ input, context }) => {
      const { runs, next } = await listInbox(context.db, { ...input, ...filterOf(context, input) });
      return { items: await Promise.all(runs.map((run) => show(context, run))), next };
    }),

  count: operation("operator", "GET /approvals/count", "Count the runs that wait for a decision")
    .meta(OF_AN_AGENT)
    .input(ofAgent)
    .output(z.object({ runs: z.int().describe(`Counting stops at ${MAX_COUNT}.`) }))
    .handler(async ({ input, context }) => ({ runs: await countInbox(context.db, filterOf(context, input)) })),

  get: operation("operator", "GET /approvals/runs/{id}", "Read one run's open approval requests, with their expiry")
    .meta(OF_A_RUN)
    .input(byId)
    .output(
      waitingRun.extend({
        earlier: z
          .array(z.object({ role: z.enum(["user", "assistant"]), text: z.string() }))
          .describe(`The last ${EARLIER.messages} messages of the conversation before this run, oldest first.`),
      }),
    )
    .handler(async ({ input, context }) => {
      const run = await openRequestsOf(context.db, input.id);
      return { ...(await show(context, run)), earlier: await messagesBefore(context.db, run.state.started) };
    }),

  previewRule: operation(
    "builder",
    "POST /previews/rule",
    "Apply a draft tool's approval rule to the tool's past calls",
  )
    .input(z.object({ tool: toolSchema, savedAs: name }))
    .output(
      z.object({
        calls: z
          .array(verdict.extend({ run: z.string(), callId: z.string(), at: z.string(), input: jsonObject }))
          .describe(`The last ${RULE_LIMITS.previewedCalls} calls, newest first.`),
      }),
    )
    .handler(async ({ input: { tool, savedAs }, context }) => {
      const calls = await previewRule(context, context.catalog.get("tool", savedAs).id, tool, context.disconnected());
      return { calls: calls.map((call) => ({ ...call, at: new Date(call.at).toISOString() })) };
    }),

  webhook: operation(
    "admin",
    "GET /approvals/webhook",
    "Where approval requests are announced, and whether the last one arrived",
  )
    .output(
      z.object({
        origin: z.string().optional().describe("The rest of the address is a secret. Left out if none is set."),
        last: delivery.optional(),
        retrying: z.int().describe("How many announcements failed, and will be sent again."),
      }),
    )
    .handler(async ({ context }) => {
      const webhook = await webhookOf(context);
      return {
        origin: webhook && new URL(webhook.url).origin,
        last: await lastDelivery(context),
        retrying: await countRetrying(context),
      };
    }),

  setWebhook: operation("admin", "PUT /approvals/webhook", "Announce new approval requests at this address")
    .input(z.strictObject({ url: address }))
    .output(z.object({ secret: z.string().describe("What messages are signed with. It is shown only this once.") }))
    .handler(async ({ input, context }) => ({ secret: await setWebhook(context, input.url) })),

  removeWebhook: operation("admin", "DELETE /approvals/webhook", "Stop announcing approval requests").handler(
    ({ context }) => removeWebhook(context),
  ),

  testWebhook: operation("admin", "POST /approvals/webhook/test", "Send a test message")
    .output(delivery)
    .handler(async ({ context }) => {
      const webhook = await webhookOf(context);
      if (!webhook) throw new ReinsError("not_found", "No address is set for announcing approval requests.");
      return deliver(
        context,
        webhook,
        `test-${newId()}`,
        testAnnouncement(context.access.publicUrl + pathOfPage(context, "/approvals")),
      );
    }),
};
