import assert from "node:assert";

const STORED_RUNS = 10;

/** The bytes that the database's tables and indexes take. */
async function bytesStored({ database, sql }) {
  const statement = database
    ? "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables WHERE schemaname = 'public'"
    : "SELECT page_count * page_size AS bytes FROM pragma_page_count(), pragma_page_size()";
  return Number((await sql(statement))[0].bytes);
}

/** Making, storing and replaying one long run. */
export const longRun = {
  sizes: [50, 500],
  unit: "steps",
  async measure(harness, steps) {
    const { reins, time, check, ask, shown } = harness;
    const { input, answer } = harness.task(steps);
    const { id, output } = await harness.run("command", input);
    assert.equal(output, answer);
    const before = await bytesStored(harness);
    await time("The run", (round) => check(ask(round % 2 ? "command" : "native"), steps), STORED_RUNS);
    harness.note("Disk per run, KB", ((await bytesStored(harness)) - before) / STORED_RUNS / 1000);
    await time("Streaming it to a viewer", () => reins.updates(id), 5);
    await time(
      "Forking it at its last call",
      () => reins.api("POST", `/runs/${id}/forks`, { keep: steps, wait: true }),
      5,
    );

    const page = await harness.page();
    await time("Browser: loading the viewer", () => page.goto(`/runs/${id}`).then(() => shown(page, answer)), 3);
    const last = steps + 1;
    await time(
      "Browser: going back a step",
      (round) => page.keyboard.press("ArrowLeft").then(() => shown(page, `${last - round - 1} / `)),
      21,
    );
  },
};
