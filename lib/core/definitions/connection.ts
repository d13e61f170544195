import { z } from "zod";
import { STDIO } from "../tools/http";
import { splitLogin } from "../tools/sql";
import { headerName, httpUrl, secret } from "./fields";

const apiKey = z.strictObject({
  in: z.enum(["header", "query", "cookie", "body"]),
  name: headerName,
  key: secret.optional(),
});

export const MAX_SECRETS = 1000;

const secretName = z.string().regex(/^[\w-]{1,100}$/, "A secret's name takes letters, digits, _ and -");

/** Not trimmed, because a secret can be any value in a request. */
export const secretValue = z.string().max(200_000);

const hasSecret = z.boolean().optional().describe("Whether a value is stored. Ignored when it is sent.");

const namedSecrets = z
  .array(z.strictObject({ name: secretName, value: secretValue.optional(), hasSecret }))
  .max(MAX_SECRETS)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "Two secrets have the same name");

const authSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("none") }),
  z.strictObject({ type: z.literal("bearer"), token: secret.optional() }),
  apiKey.extend({ type: z.literal("api-key") }),
  z.strictObject({ type: z.literal("basic"), username: z.string(), password: z.string().optional() }),
  z.strictObject({
    type: z.literal("oauth2"),
    tokenUrl: httpUrl,
    clientId: z.string().trim(),
    clientSecret: secret.optional(),
    scope: z.string().trim().optional(),
    audience: z.string().trim().optional(),
    sendAs: z.enum(["header", "body"]).optional().describe("Where the client's id and secret go. By default a header."),
  }),
]);

const postgresUrl = z
  .url({
    protocol: /^postgres(ql)?$/,
    hostname: /^[\w.:[\]-]+$/,
    error: "Expected an address such as postgresql://host:5432/database",
    abort: true,
  })
  .refine(
    (text) => /^(disable|require|verify-full)?$/.test(new URL(text).searchParams.get("sslmode") ?? ""),
    "sslmode can be disable, require or verify-full",
  )
  .refine((text) => !/[?&]\w*(password|pwd)=/i.test(text), "Put the password under authentication");

export const connectionSchema = z
  .strictObject({
    kind: z.enum(["http", "mcp", "postgres"]),
    baseUrl: z
      .string()
      .trim()
      .max(8192, { abort: true })
      .describe("https://…, postgresql://host/database, or stdio:NAME for a local MCP server."),
    auth: authSchema.optional().describe("Its secret is write-only. Left out, it is kept unless the origin changes."),
    moreKeys: z
      .array(apiKey.extend({ hasSecret }))
      .max(20)
      .optional()
      .describe("Sent with every call. Left out, they are kept, unless `auth` is changed to none."),
    secrets: namedSecrets
      .optional()
      .describe("Write-only values, each sent only where a tool's binding names it, or the address's path has {name}."),
    trustHints: z.boolean().optional().describe("Believe an MCP server that calls a tool read-only or idempotent."),
  })
  .superRefine(({ kind, baseUrl, auth }, context) => {
    if (kind === "mcp" && baseUrl.startsWith(STDIO)) return;
    const checked =
      kind === "postgres" ? postgresUrl.safeParse(splitLogin(baseUrl).address) : httpUrl.safeParse(baseUrl);
    const [issue] = checked.error?.issues ?? [];
    if (issue) context.addIssue({ code: "custom", path: ["baseUrl"], message: issue.message });
    if (kind === "postgres" && auth && auth.type !== "basic" && auth.type !== "none")
      context.addIssue({ code: "custom", path: ["auth"], message: 'A database takes the type "basic"' });
  });

export type Auth = z.infer<typeof authSchema>;
export type ApiKey = z.infer<typeof apiKey>;
export type NamedSecret = z.infer<typeof namedSecrets>[number];
export type Connection = z.infer<typeof connectionSchema>;

/** The kind of connection that each kind of action goes through. */
export const CONNECTION_KIND = { http: "http", mcp: "mcp", sql: "postgres" } as const;
