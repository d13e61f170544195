import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const ON_BOTH = [
  "test/api/{access,definitions,samples}.test.ts",
  "test/debugging/{agent-tests,forks,history}.test.ts",
  "test/loop/{calls,confirmation,inner-agents,long-results}.test.ts",
  "test/released/format-1.test.ts",
  "test/sources/across.test.ts",
  "test/work/{approvals,chat,endpoints,keys,names,teams,transfer,triggers,versions}.test.ts",
];
const CLUSTER = ["test/cluster/*.test.ts"];

const sqlite = { name: "sqlite", include: ["{lib,components,test}/**/*.test.ts"], exclude: CLUSTER };

const onPostgres = [
  { name: "postgresql", include: ON_BOTH },
  { name: "cluster", include: CLUSTER },
];

if (!process.env.REINS_TEST_POSTGRES_URL)
  console.log(
    `Skipped, since REINS_TEST_POSTGRES_URL is not set: ${CLUSTER}, and on PostgreSQL, ${ON_BOTH.join(", ")}`,
  );

const isLongest = ({ moduleId }) => moduleId.endsWith("kills.test.ts");

/** The longest file would otherwise start late, and finish alone. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => isLongest(b) - isLongest(a));
  }
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: (process.env.REINS_TEST_POSTGRES_URL ? [sqlite, ...onPostgres] : [sqlite]).map((test) => ({
      extends: true,
      test: { ...test, provide: { database: test.name } },
    })),
    sequence: { sequencer: LongestFirst },
    // One more than a small machine has cores, since tests spend part of their time waiting.
    maxWorkers: 3,
    // Generous, because these only end a test that hangs. Nothing is asserted about speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
