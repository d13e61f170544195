import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const MEASURES = ["openapi", "tool-search", "tokens", "schemas", "tool-choice", "accuracy"];

const [name, folder, ...options] = process.argv.slice(2);
if (!MEASURES.includes(name) || !folder) {
  console.error(`Usage: npm run measure -- ${MEASURES.join("|")} DATA_FOLDER`);
  process.exit(2);
}

// Through Vite, because the helpers that start a server are TypeScript.
const load = async (path) => (await runnerImport(fileURLToPath(new URL(path, import.meta.url)))).module;

const { startReins } = await load("../../test/support/reins.ts");
const { measure } = await load(`./${name}.js`);
async function withServer(work) {
  const reins = await startReins();
  try {
    return await work(reins);
  } finally {
    await reins.stop();
  }
}
await measure(folder, withServer, options);
