import assert from "node:assert";
import { SEED, times } from "./harness.js";
import { parcelOf, taskOf } from "./parcels.js";

const CALLS = 3;

function testOf(first) {
  const { input, answer } = taskOf(first, CALLS);
  const mocks = times(CALLS, (i) => ({
    tool: "weigh",
    when: { code: first + i },
    result: { isError: false, content: JSON.stringify(parcelOf(first + i)) },
  }));
  return { input, mocks, expect: { answerHas: [answer] } };
}

/** A suite whose tests have four steps each. */
export const tests = {
  sizes: [100, 1000],
  unit: "tests",
  async measure({ reins: { api }, cli, time, page: openPage, shown }, count) {
    for (let i = 0; i < count; i++) await api("PUT", `/agents/command/tests/case-${i}`, testOf(SEED + i * CALLS));
    await time("Over REST", async () => {
      const { outcomes } = await api("POST", "/agents/command/evaluations", { kind: "tests", wait: true });
      assert.equal(outcomes.filter(({ problems }) => problems.length === 0).length, count);
    });
    await time("`reins test`", async () =>
      assert.match(await cli("test", "command"), new RegExp(`${count} passed, 0 failed`)),
    );
    const page = await openPage();
    await time(
      "Browser: loading the results",
      () => page.goto("/agents/command/tests").then(() => shown(page, `${count} of ${count} passed`)),
      3,
    );
  },
};
