import { expect, test } from "vitest";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

// Unguarded, each of these inputs would hold the server for hours, so an answer at all shows the guard.
const { reins, scenario } = sharedServer();
const backtracking = { type: "string", pattern: "^(a+)+$" };

test("a pattern that backtracks without end gives the model an error", async () => {
  const stage = await scenario({
    tools: { find: { inputSchema: inputs({ code: backtracking }) } },
    script: [call("find", { code: `${"a".repeat(60)}!` }), call("find", { code: "aaa" }), answer("Done.")],
  });
  expect(resultsOf(await stage.run())).toMatchObject([
    { isError: true, content: expect.stringContaining("too long") },
    { isError: false },
  ]);
});

test("while a JSONata expression loops for ever, other runs finish", async () => {
  const looping = await scenario({
    tools: { spin: { trim: "($f := function($n) { $f($n + 1) }; $f(0))" } },
    script: [call("spin"), answer("Done.")],
  });
  const other = await scenario({ script: () => answer("Hi.") });
  const run = looping.run();
  await expect.poll(() => looping.backend.requests).toHaveLength(1);
  expect((await other.run()).output).toBe("Hi.");
  expect(resultsOf(await run)).toMatchObject([{ isError: true, content: expect.stringContaining("stopped after") }]);
  expect((await reins.api("POST", "/previews/trim", { expression: "a", text: '{"a":1}' })).text).toBe("1");
});
