import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** The longest that the server took to answer a small request while the work went on. */
async function longestPause(reins, work) {
  let going = true;
  const done = work.finally(() => {
    going = false;
  });
  let longest = 0;
  while (going) {
    const start = performance.now();
    await fetch(`${reins.url}/api/health`);
    longest = Math.max(longest, performance.now() - start);
    await sleep(10);
  }
  return { response: await done, pause: Math.round(longest) };
}

async function importInto(reins, document) {
  await reins.api("PUT", "/connections/api", { kind: "http", baseUrl: "http://127.0.0.1:9" });
  await reins.api("PUT", "/models/any", { provider: "openai-compatible", baseUrl: "http://127.0.0.1:9", model: "any" });
  await reins.api("PUT", "/agents/all", { role: "", model: "any", tags: { any: ["measured"] } });
  const start = performance.now();
  const request = reins.request("POST", "/imports/openapi", { connection: "api", document, tags: ["measured"] });
  const { response, pause } = await longestPause(reins, request);
  const ms = Math.round(performance.now() - start);
  if (response.body.error) return { error: response.body.error.message };
  const { tools } = await reins.api("GET", "/agents/all/prompt");
  const rendered = tools.filter(({ definition }) => /^type /m.test(definition)).length;
  return {
    rendered,
    operations: response.body.tools.length + response.body.skipped.length,
    skipped: response.body.skipped,
    ms,
    pause,
  };
}

/** Imports each document in the folder into a new server, and renders every tool. */
export async function measure(folder, withServer) {
  const rows = {};
  for (const file of readdirSync(folder).filter((name) => /\.(json|ya?ml)$/.test(name))) {
    const { error, skipped, ...row } = await withServer((reins) =>
      importInto(reins, readFileSync(join(folder, file), "utf8")),
    );
    if (error) console.log(`${file} was refused: ${error}`);
    else rows[file] = row;
    for (const { operation, reason } of skipped ?? []) console.log(`${file}, ${operation}: ${reason}`);
  }
  console.table(rows);
  const [rendered, operations] = ["rendered", "operations"].map((key) =>
    Object.values(rows).reduce((sum, row) => sum + row[key], 0),
  );
  console.log(`${rendered} of ${operations} operations: ${((100 * rendered) / operations).toFixed(1)}%`);
}
