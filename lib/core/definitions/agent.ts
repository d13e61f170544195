import { z } from "zod";
import { DEFAULTS, LIMITS } from "../limits";
import type { Audience } from "../projects";
import { groupName, jsonObject, name, tags } from "./fields";

const tagFilter = z.strictObject({ any: tags.optional(), all: tags.optional(), none: tags.optional() });

export const agentSchema = z.strictObject({
  role: z.string().max(200_000),
  description: z.string().max(2000).optional().describe("Shown to the agent's callers, who never see its role."),
  model: name,
  fallbackModel: name.optional().describe("Takes over when the model keeps failing."),
  tags: tagFilter.describe("Which tools it may call. With neither `any` nor `all`, none."),
  protocol: z.enum(["command", "native"]).default("command"),
  basePrompt: z.string().min(1).max(200_000).optional(),
  outputSchema: jsonObject.optional().describe("A JSON Schema that the final answer must fit."),
  maxSteps: z.int().min(1).max(LIMITS.steps).default(DEFAULTS.maxSteps),
  maxSeconds: z.number().positive().max(86_400).optional().describe("Time spent waiting for a person does not count."),
  maxTokens: z.int().positive().optional(),
  maxCost: z.number().positive().optional().describe("In US dollars. Needs prices on the model."),
  approvalMinutes: z
    .number()
    .positive()
    .max(525_600)
    .optional()
    .describe("An approval request left open this long is denied."),
  searchAboveTools: z.int().nonnegative().optional().describe("With more tools than this, it searches for them."),
  searchAboveTokens: z
    .int()
    .nonnegative()
    .optional()
    .describe("If their definitions take more tokens than this, it searches too."),
  suggestions: z.array(z.string().min(1).max(2000)).max(10).optional().describe("Messages offered in an empty chat."),
  layout: z
    .record(z.string(), z.strictObject({ x: z.number(), y: z.number() }))
    .optional()
    .describe("Where nodes were dragged to on the canvas."),
});

export type Agent = z.infer<typeof agentSchema>;
export type TagFilter = z.infer<typeof tagFilter>;
export type Protocol = Agent["protocol"];

export const audienceSchema = z
  .discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("project") }),
    z.strictObject({ kind: z.literal("groups"), groups: z.array(groupName).min(1).max(100) }),
    z.strictObject({ kind: z.literal("everyone") }),
  ])
  .describe(
    "The people of its project, of these groups, or everyone who can sign in. Its project's operators, builders and keys always may.",
  ) satisfies z.ZodType<Audience>;
