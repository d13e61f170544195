// npm run test:package: installs Reins in each way that users can, outside the checkout, and does the main job in each.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findBrowser } from "./browser.js";
import { build, ROOT, run, runPackage } from "./steps.js";

await build();
const browser = await findBrowser();
const scratch = mkdtempSync(join(tmpdir(), "reins-package-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
run("npm", ["pack", "--loglevel=warn", "--pack-destination", scratch]);
const tarball = join(scratch, readdirSync(scratch)[0]);

const WAYS = {
  tarball: [tarball],
  "tarball-without-scripts": [tarball, "--ignore-scripts"],
  // An install from git gets the last commit, without uncommitted changes.
  git: [`git+${pathToFileURL(ROOT)}`],
};

for (const [way, args] of Object.entries(WAYS)) {
  console.log(`Installing: ${way}`);
  const cwd = join(scratch, way);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  execFileSync("npm", ["install", "--no-audit", "--no-fund", "--loglevel=warn", ...args], { cwd, stdio: "inherit" });
  runPackage("@playwright/test/cli.js", ["test", "--config", "e2e/package"], {
    REINS_TEST_BROWSER: browser,
    REINS_TEST_INSTALLED: cwd,
  });
}
