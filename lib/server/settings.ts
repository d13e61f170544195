import { resolve } from "node:path";
import envPaths from "env-paths";
import proxyAddress from "proxy-addr";
import { z } from "zod";
import { httpUrl } from "../core/definitions/fields";
import { invalid } from "../core/errors";
import { DEFAULTS, LIMITS } from "../core/limits";

function areAddresses(proxies: string[]): boolean {
  try {
    return Boolean(proxyAddress.compile(proxies));
  } catch {
    return false;
  }
}

const encryptionKey = z.string().min(16, "use at least 16 characters").optional();

/** To be listed here, a limit must be read on the main thread at each use, and not copied when its module loads. */
const SETTABLE_LIMITS = ["queuedRuns", "trimMs", "firstRetryMs", "drainMs"] satisfies (keyof typeof LIMITS)[];

const LIMITS_FORMAT = `expected pairs such as queuedRuns=500, with commas between them. The names are ${SETTABLE_LIMITS.join(", ")}`;

const limits = z
  .string()
  .transform((list) => list.split(",").map((pair) => pair.trim().split("=")))
  .refine((pairs) => pairs.every(isLimit), LIMITS_FORMAT)
  .transform((pairs) => Object.fromEntries(pairs.map(([name, value]) => [name, Number(value)])));

/** Nine digits at most, because a timer of more than 2³¹ ms fires at once. */
function isLimit([name, ...value]: string[]): boolean {
  return SETTABLE_LIMITS.some((settable) => settable === name) && /^[1-9]\d{0,8}$/.test(value.join("="));
}

const environment = z.object({
  PORT: z.coerce.number("expected a port number").int().min(0).max(65_535).optional(),
  REINS_HOST: z.string().default("127.0.0.1"),
  REINS_URL: httpUrl
    .refine((url) => new URL(url).pathname === "/", "Reins needs a host of its own, with no path")
    .optional(),
  REINS_PROXIES: z
    .string()
    .transform((list) => list.split(",").map((proxy) => proxy.trim()))
    .refine(areAddresses, "expected addresses or ranges such as 10.0.0.0/8, or loopback, with commas between them")
    .default([]),
  REINS_DATA: z.string().default(envPaths("reins", { suffix: "" }).data),
  REINS_DATABASE_URL: z
    .url({
      protocol: /^postgres(ql)?$/,
      error:
        "expected an address such as postgresql://user:password@host/database, with any #, / or ? in the password written as %23, %2F or %3F",
    })
    .optional(),
  REINS_CONCURRENCY: z.coerce
    .number("expected a number of runs")
    .int()
    .min(0)
    .max(100_000)
    .default(DEFAULTS.concurrency),
  REINS_LIMITS: limits.optional(),
  REINS_ADMIN_KEY: z.string().optional(),
  REINS_SECRET: encryptionKey,
  REINS_NEW_SECRET: encryptionKey,
  REINS_MCP_CONFIG: z.string().optional(),
  OPENAI_API_KEY: z.string().trim().optional(),
});

export type Settings = ReturnType<typeof readSettings>;

/** Validates the environment variables. Also applies REINS_LIMITS to `LIMITS`, for the whole process. */
export function readSettings() {
  const parsed = environment.safeParse(
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== "")),
  );
  if (!parsed.success) {
    throw invalid(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n"));
  }
  const env = parsed.data;
  Object.assign(LIMITS, env.REINS_LIMITS);
  return {
    port: env.PORT,
    host: env.REINS_HOST,
    publicUrl: env.REINS_URL && new URL(env.REINS_URL).origin,
    proxies: env.REINS_PROXIES,
    dataFolder: resolve(env.REINS_DATA),
    databaseUrl: env.REINS_DATABASE_URL,
    concurrency: env.REINS_CONCURRENCY,
    adminKey: env.REINS_ADMIN_KEY,
    secret: env.REINS_SECRET,
    newSecret: env.REINS_NEW_SECRET,
    mcpConfig: resolve(env.REINS_MCP_CONFIG ?? resolve(env.REINS_DATA, "mcp.json")),
    openAiKey: env.OPENAI_API_KEY,
  };
}
