// npm test: installs and builds what is missing, then runs unit, API and browser tests.
// npm run test:cluster: the same for the tests of several processes, which spend minutes waiting for locks to run out.
import { findBrowser } from "./browser.js";
import { build, runPackage } from "./steps.js";

const cluster = process.argv.includes("--cluster");
if (cluster && !process.env.REINS_TEST_POSTGRES_URL) {
  console.error("Set REINS_TEST_POSTGRES_URL to a PostgreSQL server on which the tests may create databases.");
  process.exit(2);
}

await build();
const browser = await findBrowser();
runPackage("vitest/vitest.mjs", ["run", "--project", cluster ? "cluster" : "!cluster"]);
runPackage("@playwright/test/cli.js", ["test", cluster ? "--grep" : "--grep-invert", "operator.spec"], {
  REINS_TEST_BROWSER: browser,
});
