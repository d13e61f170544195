import { z } from "zod";
import { findVersion } from "../../../building/publishing/versions";
import { timeZone } from "../../../channels/shapes";
import { type Firing, fire } from "../../../channels/triggers/fire";
import {
  actorFor,
  fromRow,
  getTrigger,
  replaceAddress,
  type StoredTrigger,
  saveTrigger,
} from "../../../channels/triggers/store";
import { messageFrom, parseWebhookBody } from "../../../channels/triggers/webhook-message";
import { name } from "../../../core/definitions/fields";
import { cron, scheduleSchema, webhookSchema } from "../../../core/definitions/trigger";
import { parseJson } from "../../../core/json/json";
import { STATUSES, type Status } from "../../../core/run/run-state";
import { type Context, operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { runSchema, viewOf } from "../../run-view";
import { stamp, stampOnSave } from "../building/definitions";

const RUNS_SHOWN = 5;

const triggerName = z.object({ agent: name, name });

const timing = z.object({ sentence: z.string(), next: z.array(z.string()).describe("When it fires next.") });

const state = timing.partial().extend({
  address: z.string().optional().describe("The address of a webhook. Anyone who has it can run the agent."),
  last: z
    .object({ at: z.string(), run: z.string().optional(), problem: z.string().optional() })
    .optional()
    .describe("The run that it last started, or why it started none."),
  runs: z
    .array(z.object({ id: z.string(), status: z.enum(STATUSES), createdAt: z.string() }))
    .describe("The trigger's latest runs."),
});

const triggerWith = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.discriminatedUnion("kind", [webhookSchema.extend(shape), scheduleSchema.extend(shape)]);

const storedTrigger = triggerWith({ name, revision: stamp.revision, state });

async function timingOf(schedule: { cron: string; timeZone: string; paused?: boolean }, after?: Date) {
  const { sentence, next } = (await import("../../../channels/triggers/cron")).describeSchedule(schedule, after);
  return { sentence, next: schedule.paused ? [] : next };
}

async function show({ db, vault, access }: Context, trigger: StoredTrigger) {
  const { id, name, spec, secret, revision, last } = trigger;
  const runs = await db.run.findMany({
    where: { startedBy: actorFor(trigger).id },
    select: { id: true, status: true, createdAt: true },
    orderBy: { createdAt: "desc" },
    take: RUNS_SHOWN,
  });
  return {
    name,
    revision,
    ...spec,
    state: {
      ...(spec.kind === "schedule" && (await timingOf(spec))),
      address: secret && `${access.publicUrl}/hooks/${id}/${vault.open(secret)}`,
      last: last ? parseJson<Firing>(last) : undefined,
      runs: runs.map((run) => ({ ...run, status: run.status as Status, createdAt: run.createdAt.toISOString() })),
    },
  };
}

export const triggers = {
  list: operation("builder", "GET /agents/{agent}/triggers", "List an agent's webhooks and schedules")
    .input(z.object({ agent: name, ...paging }))
    .output(
      pageSchema(storedTrigger).extend({
        version: z.int().optional().describe("The published version, which the triggers run."),
      }),
    )
    .handler(async ({ input, context }) => {
      const { db, catalog } = context;
      const agentId = catalog.get("agent", input.agent).id;
      const rows = await db.trigger.findMany({ where: { agentId }, orderBy: { id: "asc" } });
      const { items, next } = pageOf(rows, input, (row) => show(context, fromRow(row)));
      return { items: await Promise.all(items), next, version: (await findVersion(db, agentId))?.number };
    }),

  get: operation("builder", "GET /agents/{agent}/triggers/{name}", "Read a trigger")
    .input(triggerName)
    .output(storedTrigger)
    .handler(async ({ input, context }) => show(context, await getTrigger(context, input))),

  save: operation("builder", "PUT /agents/{agent}/triggers/{name}", "Create, replace, pause or resume a trigger")
    .input(
      triggerWith({
        ...triggerName.shape,
        timeZone,
        revision: stampOnSave.revision,
        state: z.unknown().optional().describe("Ignored."),
      }),
    )
    .output(storedTrigger)
    .handler(async ({ input: { agent, name, revision, state, ...spec }, context }) => {
      await saveTrigger(context, { agent, name }, spec, revision);
      return show(context, await getTrigger(context, { agent, name }));
    }),

  remove: operation("builder", "DELETE /agents/{agent}/triggers/{name}", "Delete a trigger. Its runs stay")
    .input(triggerName)
    .handler(async ({ input, context }) => {
      await context.db.trigger.deleteMany({ where: { id: (await getTrigger(context, input)).id } });
    }),

  replaceAddress: operation(
    "builder",
    "POST /agents/{agent}/triggers/{name}/address",
    "Give a webhook a new address. The old one stops working",
  )
    .input(triggerName)
    .output(storedTrigger)
    .handler(async ({ input, context }) => {
      await replaceAddress(context, input);
      return show(context, await getTrigger(context, input));
    }),

  try: operation("builder", "POST /agents/{agent}/triggers/{name}/try", "Fire a trigger now, even if it is paused")
    .input(
      triggerName.extend({
        body: z.string().default("").describe("For a webhook, the JSON or text that it receives."),
      }),
    )
    .output(runSchema)
    .handler(async ({ input: { body, ...triggerName }, context }) => {
      const trigger = await getTrigger(context, triggerName);
      const { spec } = trigger;
      const input =
        spec.kind === "schedule"
          ? spec.message
          : messageFrom(spec, { body: parseWebhookBody(body), query: {}, headers: {} });
      return viewOf(await fire(context, trigger, async () => ({ input })));
    }),

  preview: operation("builder", "POST /previews/schedule", "Put a schedule into words, with its next times")
    .input(z.strictObject({ cron, timeZone, after: z.iso.datetime({ offset: true }).optional() }))
    .output(timing)
    .handler(({ input: { after, ...schedule } }) => timingOf(schedule, after ? new Date(after) : undefined)),
};
