import { cpus } from "node:os";
import { POSTGRES_URL } from "../../test/support/postgres.ts";
import { crowd } from "./crowd.js";
import { firstToken } from "./first-token.js";
import { SEED, withHarness } from "./harness.js";
import { history } from "./history.js";
import { identity } from "./identity.js";
import { interfaces } from "./interfaces.js";
import { longRun } from "./long-run.js";
import { table } from "./table.js";
import { tests } from "./tests.js";
import { tools } from "./tools.js";
import { workers } from "./workers.js";

/** A suite has `sizes`, their `unit`, and `measure(harness, size)`, which runs on a fresh installation. */
const SUITES = {
  interfaces,
  "first-token": firstToken,
  crowd,
  history,
  tools,
  "long-run": longRun,
  table,
  tests,
  identity,
  workers,
};

const DATABASES = { sqlite: "SQLite", ...(POSTGRES_URL && { postgresql: "PostgreSQL" }) };

const chosen = (all, words) =>
  Object.entries(all).filter(([name]) => words.includes(name) || !words.some((word) => word in all));

function print(name, columns) {
  const labels = [...new Set([...columns.values()].flatMap((figures) => [...figures.keys()]))];
  const rows = [
    [name, ...columns.keys()],
    ...labels.map((label) => [label, ...[...columns.values()].map((figures) => figures.get(label) ?? "")]),
  ];
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  rows.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  console.log(`\n${rows.map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`).join("\n")}`);
}

export async function runSuites(words) {
  if (words.some((word) => !(word in SUITES || word in DATABASES))) {
    console.error(`Choose from: ${Object.keys({ ...SUITES, ...DATABASES }).join(", ")}`);
    process.exit(2);
  }
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, SEED=${SEED}`);
  if (!POSTGRES_URL) console.log("PostgreSQL is left out, since REINS_TEST_POSTGRES_URL is not set.");
  for (const [name, { sizes, unit, measure, only, env }] of chosen(SUITES, words)) {
    const columns = new Map();
    for (const [database, title] of chosen(DATABASES, words).filter(([database]) => !only || only === database)) {
      for (const size of sizes)
        columns.set(
          `${title}, ${size.toLocaleString("en")} ${unit}`,
          await withHarness(database, env, (harness) => measure(harness, size)),
        );
    }
    if (columns.size > 0) print(name, columns);
  }
}
