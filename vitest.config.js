import { defineConfig } from "vitest/config";

/** These run on SQLite in `npm test`, and again on PostgreSQL in `npm run test:slow`. */
const ON_BOTH = [
  "test/access/{access,keys,people,projects,project-isolation,sso}.test.ts",
  "test/{approvals,channels}/*.test.ts",
  "test/building/{definitions,renames,samples,shared-field,transfer,transfer-projects,versions}.test.ts",
  "test/engine/forks.test.ts",
  "test/engine/runner/{calls,inner-agents,long-results}.test.ts",
  "test/engine/tools/any-source.test.ts",
  "test/quality/{agent-tests,history}.test.ts",
  "test/released/format-1.test.ts",
];
const CLUSTER = ["test/cluster/*.test.ts"];

const always = [
  // Only unit tests may mock a module. The other projects load each package once per worker, which is much cheaper.
  { name: "unit", include: ["{lib,components,scripts}/**/*.test.ts"], isolate: true },
  { name: "sqlite", include: ["test/**/*.test.ts"], exclude: CLUSTER },
];

const onPostgres = [
  { name: "postgresql", include: ON_BOTH },
  { name: "cluster", include: CLUSTER },
];

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: [...always, ...(process.env.REINS_TEST_POSTGRES_URL ? onPostgres : [])].map((test) => ({
      extends: true,
      test: { ...test, provide: { database: test.name } },
    })),
    tags: [
      {
        name: "slow",
        description: "Many restarts or a limit at its real size. `npm test` leaves these out.",
        timeout: 600_000,
      },
    ],
    env: { REINS_TEST_QUICK_START: "1" },
    isolate: false,
    setupFiles: "test/support/reset-modules.ts",
    unstubEnvs: true,
    // More than a small machine has cores, since tests spend part of their time waiting.
    maxWorkers: 4,
    // Generous, because these only end a test that hangs. Nothing is asserted about speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
