import { expect, test } from "vitest";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

// Without its guard, each of these inputs would block the server for hours. So any answer shows that the guard works.
const { reins, scenario } = sharedServer({ env: { REINS_LIMITS: "trimMs=1500" } });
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
  expect(resultsOf(await run)).toMatchObject([
    { isError: true, content: expect.stringContaining("stopped after 1.5 seconds") },
  ]);
  expect((await reins.api("POST", "/previews/trim", { expression: "a", text: '{"a":1}' })).text).toBe("1");
});

test("a pattern that is a little slow on each of many strings gives the model an error", async () => {
  const stage = await scenario({
    tools: { find: { inputSchema: inputs({ codes: { type: "array", items: backtracking } }) } },
    script: [call("find", { codes: Array(100_000).fill(`${"a".repeat(21)}!`) }), answer("Done.")],
  });
  expect(resultsOf(await stage.run())[0].content).toContain("too long");
});

const multiplying = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);

test.each([
  ["aliases that multiply", `l0: &l0 [x]\n${multiplying.join("\n")}`, /aliases expand too far/],
  ["an alias of itself", "loop: &loop [*loop]", /nests too deeply/],
  ["100,000 levels", `deep: ${"[".repeat(1e5)}${"]".repeat(1e5)}`, /nest|depth/i],
])("a YAML document with %s is refused", async (_, yaml, cause) => {
  const { name } = await scenario({});
  const document = `openapi: 3.0.3\npaths: {}\n${yaml}`;
  await expect(reins.api("POST", "/imports/openapi", { connection: name, document })).rejects.toThrow(cause);
});
