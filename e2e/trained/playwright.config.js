import config from "../../playwright.config.js";

// A model on two cores reads about twenty tokens a second.
export default {
  ...config,
  testDir: ".",
  testMatch: "*.trained.ts",
  outputDir: "../../test-results",
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 400_000 },
};
