import config from "../../playwright.config.js";

export default {
  ...config,
  testDir: "..",
  testMatch: ["package/*.installed.ts", "main-job.spec.ts"],
  outputDir: "../../test-results",
};
