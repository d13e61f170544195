// npm test: installs and builds what is missing, then runs unit, API and browser tests.
import { findBrowser } from "./browser.js";
import { build, runPackage } from "./steps.js";

await build();
const browser = await findBrowser();
runPackage("vitest/vitest.mjs", ["run"]);
runPackage("@playwright/test/cli.js", ["test"], { REINS_TEST_BROWSER: browser });
