import { z } from "zod";
import { headerName, httpUrl, secret } from "./fields";

const auth = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("none") }),
  z.strictObject({ type: z.literal("bearer"), token: secret.optional() }),
  z.strictObject({
    type: z.literal("api-key"),
    in: z.enum(["header", "query"]),
    name: headerName,
    key: secret.optional(),
  }),
  z.strictObject({ type: z.literal("basic"), username: z.string(), password: z.string().optional() }),
]);

export const connectionSchema = z.strictObject({
  kind: z.literal("http"),
  baseUrl: httpUrl,
  auth: auth.optional().describe("Its secret is write-only. Left out, it is kept unless the origin changes."),
});

export type Auth = z.infer<typeof auth>;
export type Connection = z.infer<typeof connectionSchema>;
