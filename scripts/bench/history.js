import assert from "node:assert";

const REAL_RUNS = 500;
const HOUR = 3_600_000;
/** The copies are spread over this many hours, whatever their number. */
const HOURS = 200;

/** Copies the rows that lists and charts read, under the ids and times that older runs would have. */
async function multiply(sql, copies) {
  const [{ first }] = await sql('SELECT min(id) AS first FROM "Run"');
  for (let copy = copies - 1; copy > 0; copy--) {
    const at = Date.now() - Math.round((copy * HOURS * HOUR) / copies);
    const idFrom = (column) => `'${at.toString(36).padStart(9, "0")}' || "${column}"`;
    const older = {
      id: idFrom("id"),
      runId: idFrom("runId"),
      conversation: idFrom("id"),
      slot: Math.floor(at / (HOUR / 4)),
      createdAt: `'${new Date(at).toISOString().replace("Z", "+00:00")}'`,
    };
    for (const [table, key] of [
      ["Run", "id"],
      ["ToolUse", "runId"],
    ]) {
      const columns = Object.keys((await sql(`SELECT * FROM "${table}" LIMIT 1`))[0]);
      const values = columns.map((column) => older[column] ?? `"${column}"`);
      await sql(
        `INSERT INTO "${table}" ("${columns.join('", "')}") SELECT ${values} FROM "${table}" WHERE "${key}" >= '${first}'`,
      );
    }
  }
}

/** Finding and charting stored runs. */
export const history = {
  sizes: [10_000, 100_000],
  unit: "runs",
  async measure({ reins, database, check, ask, sql, time, page: openPage, shown }, runs) {
    for (let i = 0; i < REAL_RUNS; i++) await check(ask(i % 2 ? "command" : "native"), 1 + (i % 5));
    await multiply(sql, runs / REAL_RUNS);
    // PostgreSQL would do this by itself within about a minute.
    if (database) await sql("VACUUM ANALYZE");

    const since = (hours) => `from=${new Date(Date.now() - hours * HOUR).toISOString()}&to=${new Date().toISOString()}`;
    const all = `${since(HOURS + 1)}&periodMinutes=1440`;
    assert.equal((await reins.api("GET", `/stats?${all}`)).total.runs, runs);
    const requests = {
      "The list": "/runs",
      "One agent's": "/runs?agent=native",
      "A status that none has": "/runs?status=failed",
      "An error that none has": "/runs?error=any",
      "A tool that none called": "/runs?tool=SearchUsers",
      "A user that none has": "/runs?user=nobody",
      "The oldest hour": `/runs?to=${new Date(Date.now() - HOURS * 0.9 * HOUR).toISOString()}`,
      "A common text": "/runs?text=parcels",
      "A text that none has": "/runs?text=nowhere",
      "Charts of the last hour": `/stats?${since(1)}&periodMinutes=15`,
      "Charts of all": `/stats?${all}`,
      "Charts of one tool": `/stats?${all}&tool=weigh`,
      "The table by tool": `/stats/tools?${all}`,
      "The inbox": "/approvals",
    };
    for (const [label, path] of Object.entries(requests)) await time(label, () => reins.api("GET", path), 5);
    const page = await openPage();
    await time("Browser: loading the list", () => page.goto("/runs").then(() => shown(page, "Weigh")), 3);
    await time(
      "Browser: loading the charts",
      () => page.goto(`/runs?view=charts&${since(HOURS + 1)}`).then(() => shown(page, runs.toLocaleString("en"))),
      3,
    );
  },
};
