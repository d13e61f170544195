import { z } from "zod";
import { groupName } from "./fields";

/** docs/approvals.md lists these for users. */
export const RULE_LIMITS = {
  expressionLength: 10_000,
  expressionMs: 2000,
  totals: 10,
  hours: 366 * 24,
  previewedCalls: 100,
} as const;

const total = z.strictObject({
  sum: z
    .string()
    .regex(/^input\..+$/, "Expected input.NAME")
    .optional()
    .describe("The input to add up, as input.NAME. Left out: calls are counted."),
  per: z
    .string()
    .regex(/^(user|input\..+)$/, "Expected user or input.NAME")
    .optional()
    .describe("What each total belongs to: user, or input.NAME. Left out: there is one total for all calls."),
  hours: z.number().positive().max(RULE_LIMITS.hours).describe("How long a call counts."),
  over: z.number().min(0).max(1e15).describe("A call asks if it takes the total above this."),
  id: z
    .string()
    .max(2000)
    .optional()
    .describe("Keeps what was counted when an input is renamed. Left out: `sum` and `per`, joined by a slash."),
});

const approvers = z.strictObject({
  group: groupName.optional().describe("Only people in this group may approve."),
  notRequester: z.boolean().optional().describe("The run's user, and whoever started the run, may not approve."),
});

/** The fields of a tool that say which of its calls need approval, and from whom. */
export const approvalRuleFields = {
  confirmWhen: z
    .string()
    .min(1)
    .max(RULE_LIMITS.expressionLength)
    .optional()
    .describe("JSONata over `input` and `user`. A call asks unless it is `false` with no named field missing."),
  confirmTotals: z
    .array(total)
    .max(RULE_LIMITS.totals)
    .optional()
    .describe("Running totals across all runs. A call asks if it takes one over its limit."),
  approvers: approvers.optional().describe("Left out: any operator, builder or admin may approve."),
};

export type Total = z.infer<typeof total>;
export type Approvers = z.infer<typeof approvers>;
