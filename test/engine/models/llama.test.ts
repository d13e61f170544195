import { describe, expect, test } from "vitest";
import { inputs } from "../../support/scenario";
import { sharedServer } from "../../support/shared-server";

const url = process.env.REINS_TEST_LLAMA_URL;

// The model is untrained and writes noise. The streams, grammars, chat template and errors are llama.cpp's own.
describe.runIf(url)("against llama.cpp's server", () => {
  const { reins, scenario } = sharedServer();
  const endpoint = { provider: "llama-cpp", baseUrl: `${url}/v1` };
  const model = { ...endpoint, model: "blank", maxOutputTokens: 400 };
  const inputSchema = inputs(
    { room: { enum: ["Cedar", "Oak"] }, note: { type: "string", pattern: ".*", maxLength: 5000 } },
    ["room"],
  );
  const tools = { find_room: { inputSchema } };

  test("its model is listed and passes the test", async () => {
    expect((await reins.api("POST", "/previews/model-list", endpoint)).items).toHaveLength(1);
    expect(await reins.api("POST", "/previews/model-test", model)).toMatchObject({ ok: true, enforcesSchemas: true });
  });

  test("its grammar makes random output fit a schema with references, merged parts and alternatives", async () => {
    const room = { $ref: "#/$defs/a~1room" };
    const outputSchema = {
      allOf: [inputs({ room, open: { type: ["boolean", "null"] } })],
      oneOf: [inputs({ kind: { const: "day" } }), inputs({ kind: { const: 7 }, spare: room })],
      $defs: { "a/room": { enum: ["Cedar", "Oak"] } },
    };
    const run = await (await scenario({ model, agent: { outputSchema } })).run();
    expect([run.status, run.steps.length, run.steps[0].failures]).toEqual(["succeeded", 1, []]);
  });

  test.each(["chat-completions", "responses", "messages"])(
    "native calls run over %s, and their results are accepted",
    async (format) => {
      const stage = await scenario({ model: { ...model, format }, tools, agent: { maxSteps: 4 } });
      const wentOnAfterCall = async () =>
        (await stage.run()).steps.slice(0, -1).some(({ calls }) => calls.some(({ result }) => !result.isError));
      await expect.poll(wentOnAfterCall, { timeout: 50_000, interval: 0 }).toBe(true);
      for (const { url } of stage.backend.requests) expect(url).toMatch(/^\/find_room\?.*room=(Cedar|Oak)/);
    },
  );

  test.each(["chat-completions", "responses", "messages"])(
    "noise in the command protocol over %s gets repair turns, and calls nothing",
    async (format) => {
      const stage = await scenario({
        model: { ...model, format, enforcesSchemas: false },
        tools,
        agent: { protocol: "command" },
      });
      const run = await stage.run();
      // The run may end either way, since noise with no brace in it passes for prose.
      expect([run.steps[0].problem, run.failures, stage.backend.requests]).toEqual([expect.any(String), [], []]);
      expect(run.steps.length).toBeGreaterThan(1);
      expect(run.usage.input).toBeGreaterThan(1000);
    },
  );

  test("a reply cut at the output limit is not used", async () => {
    const stage = await scenario({ model: { ...model, maxOutputTokens: 1 } });
    await expect.poll(async () => (await stage.run()).steps[0].problem, { interval: 0 }).toContain("cut off");
  });

  test("a prompt over the context size is recognised", async () => {
    expect((await (await scenario({ model })).run("x".repeat(40_000))).error.code).toBe("context_overflow");
  });
});
