import { z } from "zod";
import { message } from "./fields";

export const TEMPLATE_PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

const TEMPLATE_LENGTH = 20_000;

const template = z
  .string()
  .max(TEMPLATE_LENGTH)
  .regex(/\S/, "The template is empty")
  .superRefine((text, { addIssue }) => {
    for (const [placeholder, path = ""] of text.matchAll(TEMPLATE_PLACEHOLDER)) {
      if (!/^(body|query|headers)(\.[^.]+)*$/.test(path.trim()))
        addIssue(`${placeholder} must begin with body, query or headers, as {{body.customer.name}} does`);
    }
  });

export const cron = z.string().trim().max(200).describe("Minute, hour, day, month and weekday, as in `0 9 * * 1-5`.");

const common = {
  timeZone: z.string(),
  paused: z.boolean().default(false),
};

export const webhookSchema = z.strictObject({
  kind: z.literal("webhook"),
  template: template.optional().describe("The message, with placeholders such as {{body.id}}. Left out: the body."),
  wait: z.boolean().default(false).describe("Keeps the sender waiting, and gives it the agent's answer."),
  ...common,
});

export const scheduleSchema = z.strictObject({
  kind: z.literal("schedule"),
  cron,
  message,
  overlap: z.boolean().default(false).describe("Fires even while its last run has not ended."),
  ...common,
});

export type Webhook = z.infer<typeof webhookSchema>;
export type Schedule = z.infer<typeof scheduleSchema>;
export type Trigger = Webhook | Schedule;

/**
 * The due time given to a schedule that is overdue in a restored backup. The schedule may have fired after the backup
 * was made, so it must not catch up.
 */
export const DUE_IN_BACKUP = new Date(0);
