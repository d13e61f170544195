import { z } from "zod";
import type { Finding } from "../building/coach/finding";
import { jsonObject } from "../core/definitions/fields";
import type { Exchange } from "../core/run/events";
import { userKey } from "../core/users";

// Shapes that several operations share.

export const result = z.object({
  isError: z.boolean(),
  content: z.string().describe("The text that the model receives."),
});

export const exchange = z
  .custom<Exchange>()
  .meta({ type: "object", description: "The request and response, with secrets masked." });

export const finding = z
  .custom<Finding>()
  .meta({ type: "object", description: "{ code, tool?, title, reason, fix? }" });

export const caller = {
  context: jsonObject.optional().describe("Values for inputs that are bound to the caller. The model never sees them."),
  tokens: z
    .record(z.string(), z.string())
    .optional()
    .describe("Secrets for bound inputs. Encrypted, and masked in the trace."),
};

export const user = z.object({ ...userKey.shape, name: z.string().optional(), email: z.string().optional() });

export const byId = z.object({ id: z.string() });

export const versionName = z.union(
  [
    z.enum(["published", "draft"]),
    z.coerce
      .number<number>()
      .int()
      .positive()
      .max(2 ** 31 - 1),
  ],
  'Expected a number, "published" or "draft"',
);

export const decisionFields = {
  decision: z.enum(["approve", "deny"]),
  body: jsonObject.optional().describe("The whole input to run with, in place of the model's."),
  note: z.string().max(10_000).optional().describe("A note that the model receives."),
};

export const idempotencyKey = z
  .string()
  .min(1)
  .max(1000)
  .optional()
  .describe(
    "A request that repeats this key within 7 days returns the same run. Also read from the Idempotency-Key header.",
  );
