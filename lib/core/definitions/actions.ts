import { z } from "zod";
import { METHODS } from "../tools/http";
import { headerName, name } from "./fields";

export const STYLES = [
  "simple",
  "label",
  "matrix",
  "form",
  "spaceDelimited",
  "pipeDelimited",
  "tabDelimited",
  "deepObject",
  "json",
] as const;

export const MAX_PATH_LENGTH = 4096;

const placement = z.strictObject({
  in: z.enum(["path", "query", "header", "cookie", "body", "whole-body"]),
  name: z.string().min(1).optional().describe("Its name in the request, where that differs from the input's."),
  within: z.array(z.string()).optional().describe("In a JSON body, the objects around it, outermost first."),
  style: z.enum(STYLES).optional().describe("How a list or an object is written, as in OpenAPI."),
  explode: z.boolean().optional(),
  contentType: z
    .string()
    .regex(/^[\w.+-]+\/[ -~]+$/, "Expected a media type such as text/csv")
    .optional()
    .describe("In a multipart body, the media type of its part."),
  filename: z.string().optional().describe("In a multipart body, the file name under which its text is sent."),
});

const http = z.strictObject({
  kind: z.literal("http"),
  connection: name,
  method: z.enum(METHODS),
  path: z
    .string()
    .max(MAX_PATH_LENGTH)
    .describe("Added to the connection's address. Each {x} is filled from the input x."),
  inputs: z
    .record(z.string(), placement)
    .optional()
    .describe(
      "Where inputs go. By default: the path if it names them, else the query (GET, HEAD, DELETE) or the body.",
    ),
  bodyType: z
    .string()
    .regex(/^(none|[\w.+-]+\/[ -~]+)$/, 'Expected a media type such as application/json, or "none"')
    .optional()
    .describe("The body's media type, which decides how it is written. By default JSON."),
  headers: z.record(headerName, z.string()).optional().describe("Sent with every call. Not for secrets."),
});

const fixed = z.strictObject({ kind: z.literal("fixed"), reply: z.string() });

const agent = z.strictObject({ kind: z.literal("agent"), agent: name });

const mcp = z.strictObject({
  kind: z.literal("mcp"),
  connection: name,
  tool: z.string().min(1).describe("Its name on the server."),
});

const maxRows = z.int().min(1).max(10_000).optional();

const sql = z.strictObject({
  kind: z.literal("sql"),
  connection: name,
  statement: z.string().trim().min(1, "Write a statement").max(100_000).describe("Each :x is bound to the input x."),
  writes: z.boolean().optional().describe("Without this, it runs in a read-only transaction."),
  maxRows,
});

export const columnSchema = z.strictObject({ name: z.string(), type: z.enum(["text", "number", "date", "boolean"]) });

const table = z.strictObject({
  kind: z.literal("table"),
  table: z.string().min(1, "Upload a file").describe("The id under which POST /tables stored the rows."),
  file: z.string().describe("The name of the file that they came from."),
  rows: z.int().nonnegative(),
  columns: z.array(columnSchema),
  maxRows,
});

const code = z.strictObject({
  kind: z.literal("code"),
  code: z.string().max(200_000).describe("The body of a JavaScript function of `input`."),
});

export const actionSchema = z.discriminatedUnion("kind", [http, fixed, agent, mcp, sql, table, code]);

export type Action = z.infer<typeof actionSchema>;
export type ActionOf<Kind extends Action["kind"]> = Extract<Action, { kind: Kind }>;
export type Placement = z.infer<typeof placement>;
export type Column = z.infer<typeof columnSchema>;
