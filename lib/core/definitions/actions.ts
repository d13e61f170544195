import { z } from "zod";
import { headerName, name } from "./fields";

const placement = z.strictObject({
  in: z.enum(["path", "query", "header", "body"]),
  name: z.string().min(1).optional().describe("Its name in the request, where that differs from the input's."),
});

const http = z.strictObject({
  kind: z.literal("http"),
  connection: name,
  method: z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]),
  path: z.string().max(4096).describe("Added to the connection's address. Each {x} is filled from the input x."),
  inputs: z
    .record(z.string(), placement)
    .optional()
    .describe(
      "Where inputs go. By default: the path if it names them, else the query (GET, HEAD, DELETE) or the body.",
    ),
  headers: z.record(headerName, z.string()).optional().describe("Sent with every call. Not for secrets."),
});

const fixed = z.strictObject({ kind: z.literal("fixed"), reply: z.string() });

const agent = z.strictObject({ kind: z.literal("agent"), agent: name });

export const actionSchema = z.discriminatedUnion("kind", [http, fixed, agent]);

export type Action = z.infer<typeof actionSchema>;
export type ActionOf<Kind extends Action["kind"]> = Extract<Action, { kind: Kind }>;
export type Placement = z.infer<typeof placement>;
