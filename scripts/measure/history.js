import { join } from "node:path";
import Sqlite from "libsql";
import { withStatus } from "../../test/support/loopback.ts";
import { createScenario } from "../../test/support/scenario.ts";
import { answer, call } from "../../test/support/scripted-model.ts";

const REAL_RUNS = 500;
const COPIES = 200;
const HOUR = 3_600_000;
const ROUNDS = 5;

/** Copies the rows that lists and charts read, each copy an hour older than the last. */
function multiply(file) {
  const sqlite = new Sqlite(file);
  const columns = sqlite
    .prepare("SELECT name FROM pragma_table_info('Run')")
    .all()
    .map(({ name }) => name);
  sqlite.exec(
    "PRAGMA busy_timeout = 5000; CREATE TEMP TABLE runs AS SELECT * FROM Run; CREATE TEMP TABLE uses AS SELECT * FROM ToolUse; BEGIN",
  );
  for (let hours = COPIES - 1; hours > 0; hours--) {
    const prefix = `'00${1000 - hours}' || `;
    const older = {
      id: `${prefix}id`,
      conversation: `${prefix}id`,
      slot: `slot - ${4 * hours}`,
      createdAt: `strftime('%Y-%m-%dT%H:%M:%f+00:00', createdAt, '-${hours} hours')`,
    };
    sqlite.exec(`INSERT INTO Run (${columns}) SELECT ${columns.map((column) => older[column] ?? column)} FROM runs`);
    sqlite.exec(
      `INSERT INTO ToolUse (runId, tool, slot, calls, errors, ms) SELECT ${prefix}runId, tool, ${older.slot}, calls, errors, ms FROM uses`,
    );
  }
  sqlite.exec("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)");
  sqlite.close();
}

/** Times the run list and the charts over 100,000 runs. */
export function measure(_, withServer) {
  return withServer(async (reins) => {
    const tools = ["orders", "invoices", "parcels", "returns", "stock"];
    const setUp = {
      tools: Object.fromEntries(tools.map((tool) => [tool, { tags: ["desk"] }])),
      agent: { tags: { any: ["desk"] } },
      backend: (request, response) =>
        request.url.endsWith("13") ? withStatus(500, {})(request, response) : { ok: true },
      script({ json: { messages } }) {
        const id = Number.parseInt(messages[1].content, 10);
        return messages.length < 8
          ? call(tools[(id + messages.length) % tools.length], { id })
          : answer(`Case ${id} is settled. ${"More detail. ".repeat(15)}`);
      },
    };
    const agents = [await createScenario(reins, setUp), await createScenario(reins, setUp)];
    for (let id = 0; id < REAL_RUNS; id++)
      await agents[id % 2].run(`${id}: what has become of my order from last week?`);
    for (const agent of agents) agent.stop();
    multiply(join(reins.folder, "reins.db"));

    const range = `from=${new Date(Date.now() - 14 * 24 * HOUR).toISOString()}&to=${new Date().toISOString()}&periodMinutes=1440`;
    const requests = {
      "The list": "/runs",
      "One agent": `/runs?agent=${agents[0].name}`,
      "One tool's errors": "/runs?tool=stock&error=any",
      "A status that no run has": "/runs?status=waiting",
      "A text that no run has": "/runs?text=nowhere",
      "Charts of all runs": `/stats?${range}`,
      "The table by tool": `/stats/tools?${range}`,
      "Charts of one tool": `/stats?${range}&tool=stock`,
    };
    console.log(`${(await reins.api("GET", `/stats?${range}`)).total.runs} runs, median of ${ROUNDS} requests`);
    for (const [label, path] of Object.entries(requests)) {
      const times = [];
      for (let round = 0; round < ROUNDS; round++) {
        const began = performance.now();
        await reins.api("GET", path);
        times.push(performance.now() - began);
      }
      console.log(`${label}: ${Math.round(times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)])} ms`);
    }
  });
}
