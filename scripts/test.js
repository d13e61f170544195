// Installs and builds what is missing, then runs one set of tests. .ci/run runs all three sets.
//   npm test              The quick unit, API and browser tests, on SQLite. Keep this under five minutes on two cores.
//   npm run test:slow     The tests that are tagged as slow, and the API tests again on PostgreSQL.
//   npm run test:cluster  The tests of several processes, which wait for real locks to expire.
import { parseArgs } from "node:util";
import { findBrowser } from "./browser.js";
import { build, runPackage } from "./steps.js";

const { slow, cluster } = parseArgs({ options: { slow: { type: "boolean" }, cluster: { type: "boolean" } } }).values;
const hasPostgres = Boolean(process.env.REINS_TEST_POSTGRES_URL);
const SET_POSTGRES = "Set REINS_TEST_POSTGRES_URL to a PostgreSQL server on which the tests may create databases.";
const WITHOUT_POSTGRES = ["--project", "unit", "--project", "sqlite"];

if (cluster && !hasPostgres) {
  console.error(SET_POSTGRES);
  process.exit(2);
}

await build();
const browserEnv = { REINS_TEST_BROWSER: await findBrowser(), REINS_TEST_QUICK_START: "1" };
const vitest = (...args) => runPackage("vitest/vitest.mjs", ["run", ...args]);
const playwright = (...args) => runPackage("@playwright/test/cli.js", ["test", ...args], browserEnv);

if (cluster) {
  vitest("--project", "cluster");
  playwright("--grep", "@cluster");
} else if (slow) {
  vitest(...WITHOUT_POSTGRES, "--tagsFilter", "slow");
  if (hasPostgres) vitest("--project", "postgresql");
  else console.log(`Skipped the API tests on PostgreSQL. ${SET_POSTGRES}`);
  playwright("--grep", "@slow");
} else {
  vitest(...WITHOUT_POSTGRES, "--tagsFilter", "!slow");
  playwright("--grep-invert", "@slow|@cluster");
}
