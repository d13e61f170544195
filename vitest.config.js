import { defineConfig } from "vitest/config";

const ON_BOTH = [
  "test/api/{access,definitions,samples}.test.ts",
  "test/debugging/{agent-tests,forks,history}.test.ts",
  "test/loop/{calls,confirmation}.test.ts",
  "test/sources/across.test.ts",
  "test/work/{approvals,chat,endpoints,keys,teams,transfer,triggers,versions}.test.ts",
];
const ON_POSTGRES_ALONE = ["test/cluster/*.test.ts"];

const sqlite = {
  name: "sqlite",
  include: ["lib/**/*.test.ts", "components/**/*.test.ts", "test/**/*.test.ts"],
  exclude: ON_POSTGRES_ALONE,
};

const postgresql = { name: "postgresql", include: [...ON_POSTGRES_ALONE, ...ON_BOTH] };

if (!process.env.REINS_TEST_POSTGRES_URL)
  console.log(
    `Skipped, since REINS_TEST_POSTGRES_URL is not set: the PostgreSQL run of ${postgresql.include.join(", ")}`,
  );

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: (process.env.REINS_TEST_POSTGRES_URL ? [sqlite, postgresql] : [sqlite]).map((test) => ({
      extends: true,
      test: { ...test, provide: { database: test.name } },
    })),
    // One more than a small machine has cores, since tests spend part of their time waiting.
    maxWorkers: 3,
    // Generous, because these only end a test that hangs. Nothing is asserted about speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
