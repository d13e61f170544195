import config from "../../playwright.config.js";

export default { ...config, testDir: ".", testMatch: "*.shots.ts", outputDir: "../../test-results" };
