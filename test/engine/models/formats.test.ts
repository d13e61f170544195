import { describe, expect, onTestFinished, test } from "vitest";
import { FORMAT_IDS } from "../../../lib/core/definitions/providers";
import { withStatus } from "../../support/loopback";
import { inputs, resultsOf } from "../../support/scenario";
import { sharedServer } from "../../support/shared-server";
import { startProvider } from "./wire-formats";

const { reins, scenario } = sharedServer();
const PRESETS = { "chat-completions": "deepseek", responses: "openai", messages: "anthropic" };

const calling = (protocol, name, input, more = {}) =>
  protocol === "native"
    ? { text: "One moment.", calls: [{ id: "same_id", name, arguments: input }], ...more }
    : { text: `{"thoughts":{},"command":{"name":"${name}","body":${input}}}`, ...more };

const answering = (protocol) =>
  protocol === "native" ? { text: "Done." } : calling(protocol, "Finish", '{"answer":"Done."}');

async function modelOn(format, replies) {
  const provider = await startProvider(format, replies);
  onTestFinished(provider.stop);
  return { provider, model: { provider: PRESETS[format], baseUrl: `${provider.url}/v1`, model: "m" } };
}

describe.each(FORMAT_IDS.flatMap((format) => ["command", "native"].map((protocol) => [protocol, format])))(
  "the %s protocol over %s",
  (protocol, format) => {
    test("an error, a cut reply, a confirmation, reasoning and a second turn", async () => {
      const { provider, model } = await modelOn(format, [
        calling(protocol, "look", '{"id":9007199254740993}', { thought: "First look." }),
        calling(protocol, "pay", '{"amount":999}', { truncated: true }),
        calling(protocol, "pay", '{"amount":5}', { thought: "Now pay." }),
        answering(protocol),
        answering(protocol),
      ]);
      const stage = await scenario({
        model: { ...model, prices: { input: 2, cachedInput: 1, output: 0 } },
        agent: { protocol },
        tools: { look: {}, pay: { method: "POST" } },
        backend: (request, response) =>
          request.method === "GET" ? withStatus(404, {})(request, response) : { paid: 5 },
      });
      const run = await reins.decide(await stage.run(), "approve");
      expect(run).toMatchObject({ output: "Done.", usage: { input: 4000, cached: 3200, output: 200 } });
      expect(run.cost).toBeCloseTo((4 * (200 * 2 + 800)) / 1e6, 10);
      expect(resultsOf(run).map(({ isError }) => isError)).toEqual([true, false]);
      expect(Object.values(run.steps[0].thoughts)).toContain("First look.");
      expect(stage.backend.requests.map(({ url, body }) => url + body)).toEqual([
        "/look?id=9007199254740993",
        '/pay{"amount":5}',
      ]);

      expect((await stage.run("Thanks.", { conversation: run.conversation })).output).toBe("Done.");
      const { body, json } = provider.requests.at(-1);
      const signed = format === "chat-completions" ? '"reasoning_content":"' : "sealed ";
      for (const kept of [`${signed}First look.`, `${signed}Now pay.`, "9007199254740993"])
        expect(body).toContain(kept);
      expect("tools" in json).toBe(protocol === "native");
      expect(body.includes('"is_error":true')).toBe(protocol === "native" && format === "messages");
      expect((await reins.request("GET", `/runs/${run.id}/steps/3/request`)).text).toBe(provider.requests[3].body);
    });
  },
);

test.each(FORMAT_IDS)(
  "a fallback over %s gets the history of another format, without its reasoning",
  async (format) => {
    const other = FORMAT_IDS.at(FORMAT_IDS.indexOf(format) - 1);
    const first = await modelOn(other, [calling("native", "look", "{}", { thought: "Private." })]);
    const second = await modelOn(format, [answering("native")]);
    await reins.api("PUT", "/models/spare", second.model);
    const stage = await scenario({ model: first.model, agent: { fallbackModel: "spare" }, tools: { look: {} } });
    expect((await stage.run()).output).toBe("Done.");
    expect(second.provider.requests[0].body).not.toMatch(/Private|same_id/);
  },
);

test("a schema is adapted to the provider, and the call is validated against the original", async () => {
  const search = (input) => calling("native", "search", JSON.stringify(input));
  const { provider, model } = await modelOn("chat-completions", [
    search({ filter_id: "7", note: null, qty: 0 }),
    search({ filter_id: "7", note: null, qty: 1 }),
    answering("native"),
  ]);
  const inputSchema = inputs({
    "filter[id]": { type: "string" },
    note: { type: ["string", "null"] },
    qty: { exclusiveMinimum: 0 },
  });
  const stage = await scenario({
    model: { ...model, provider: "gemini" },
    tools: { search: { method: "POST", confirm: false, inputSchema } },
  });
  expect(resultsOf(await stage.run())).toMatchObject([
    { isError: true, content: expect.stringContaining("qty must be > 0") },
    { isError: false },
  ]);
  expect(stage.backend.requests.map(({ json }) => json)).toEqual([{ "filter[id]": "7", note: null, qty: 1 }]);

  const { tools, messages } = provider.requests[2].json;
  expect(tools[0].function.parameters).toEqual(
    inputs({
      filter_id: { type: "string", description: "also called filter[id]" },
      note: { type: "string", nullable: true },
      qty: { description: "exclusiveMinimum: 0" },
    }),
  );
  expect(messages[2].tool_calls[0].function.arguments).toContain("filter_id");
});
