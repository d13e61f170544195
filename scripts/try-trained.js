// npm run test:trained: runs the samples in the playground, on a trained model.
import { findBrowser } from "./browser.js";
import { build, runPackage } from "./steps.js";

if (process.env.REINS_TEST_TRAINED_URL && process.env.REINS_TEST_TRAINED_MODEL) {
  await build();
  runPackage("@playwright/test/cli.js", ["test", "--config", "e2e/trained"], {
    REINS_TEST_BROWSER: await findBrowser(),
  });
} else {
  console.log("Skipped, since REINS_TEST_TRAINED_URL and REINS_TEST_TRAINED_MODEL name no model on an Ollama server.");
}
