// npm run bench [-- SUITE… sqlite postgresql]
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { build } from "../steps.js";

await build();
// Through Vite, because the helpers that start a server are TypeScript.
const { module } = await runnerImport(fileURLToPath(new URL("suites.js", import.meta.url)));
await module.runSuites(process.argv.slice(2));
