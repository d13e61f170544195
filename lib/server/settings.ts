import { resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { httpUrl } from "../core/definitions/fields";
import { Refusal } from "../core/refusal";

const environment = z.object({
  PORT: z.coerce.number("expected a port number").int().min(0).max(65_535).optional(),
  REINS_HOST: z.string().default("127.0.0.1"),
  REINS_URL: httpUrl
    .refine((url) => new URL(url).pathname === "/", "Reins needs a host of its own, with no path")
    .optional(),
  REINS_DATA: z.string().default(envPaths("reins", { suffix: "" }).data),
  REINS_ADMIN_KEY: z.string().optional(),
  REINS_SECRET: z.string().min(16, "use at least 16 characters").optional(),
  REINS_MCP_CONFIG: z.string().optional(),
  OPENAI_API_KEY: z.string().trim().optional(),
});

export type Settings = ReturnType<typeof readSettings>;

export function readSettings() {
  const parsed = environment.safeParse(
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== "")),
  );
  if (!parsed.success) {
    throw new Refusal(
      "invalid_input",
      parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n"),
    );
  }
  const env = parsed.data;
  return {
    port: env.PORT,
    host: env.REINS_HOST,
    publicUrl: env.REINS_URL && new URL(env.REINS_URL).origin,
    dataFolder: resolve(env.REINS_DATA),
    adminKey: env.REINS_ADMIN_KEY,
    secret: env.REINS_SECRET,
    mcpConfig: resolve(env.REINS_MCP_CONFIG ?? resolve(env.REINS_DATA, "mcp.json")),
    openAiKey: env.OPENAI_API_KEY,
  };
}
