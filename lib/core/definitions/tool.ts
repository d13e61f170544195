import { z } from "zod";
import { actionSchema } from "./actions";
import { approvalRuleFields } from "./approval-rule";
import { json, jsonObject, tags } from "./fields";

const binding = z.union([
  z.strictObject({
    value: json,
    notSecret: z
      .boolean()
      .optional()
      .describe("It only looks like a secret, so it is not refused, masked or withheld."),
  }),
  z.strictObject({
    secret: z.string().min(1, "Choose a secret").describe("The name of one of the connection's `secrets`."),
  }),
  z.strictObject({ context: z.string().min(1) }),
  z.strictObject({
    user: z
      .string()
      .regex(/^(id|email|name|attributes\..+)$/, "Expected id, email, name or attributes.NAME")
      .describe("A field of the run's user: id, email, name or attributes.NAME."),
  }),
  z.strictObject({ token: z.string().min(1), prefix: z.string().optional() }),
]);

export const toolSchema = z.strictObject({
  description: z.string().max(50_000).describe("What it does and when to call it."),
  tags: tags.default([]),
  inputSchema: jsonObject.describe("A JSON Schema for an object: draft 2020-12, or draft 7."),
  action: actionSchema,
  effect: z
    .enum(["read", "repeatable", "change"])
    .optional()
    .describe("Left out: GET and HEAD read, other methods change."),
  confirm: z
    .union([z.string().min(1), z.literal(false)])
    .optional()
    .describe("The confirmation text to show a person first. Left out: ask unless the tool only reads."),
  confirmedBy: z
    .enum(["staff", "visitor"])
    .optional()
    .describe(
      "Whether the person in the chat may confirm too. With a rule, they confirm the calls that it lets pass. Left out: only staff.",
    ),
  ...approvalRuleFields,
  timeoutMs: z.int().min(1).max(3_600_000).optional(),
  trim: z.string().min(1).max(20_000).optional().describe("A JSONata expression applied to the response."),
  emptyMessage: z.string().min(1).optional().describe("What the model is told when the response is empty."),
  maxResultLength: z.int().min(100).max(2_000_000).optional(),
  bindings: z
    .record(z.string(), binding)
    .optional()
    .describe(
      "Inputs that the model neither sees nor sets: a fixed value, a secret, or the run's user, context value or token.",
    ),
  source: z
    .strictObject({
      title: z.string().describe("The API's title, or empty for an MCP server."),
      operation: z.string(),
      tags: tags.optional().describe("The tags that imports added. A tag that was removed is not added again."),
      imported: jsonObject.describe(
        "The tool as it was imported, to distinguish later edits from changes in the source.",
      ),
    })
    .optional()
    .describe("Set by an import."),
});

export type Tool = z.infer<typeof toolSchema>;
export type Effect = NonNullable<Tool["effect"]>;
export type Binding = z.infer<typeof binding>;
export type NamedTool = Tool & {
  name: string;
  /** The tool's type name in the prompt. Set only if the default name would collide with another tool's. */
  typeName?: string;
};
