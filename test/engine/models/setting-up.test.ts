import { expect, onTestFinished, test } from "vitest";
import { formatIdOf, PROVIDERS } from "../../../lib/core/definitions/providers";
import { startLoopback, withStatus } from "../../support/loopback";
import { answer, call, raw, startModel } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";
import { startProvider } from "./wire-formats";

const KEY = "sk-0123456789abcdef";
const { reins } = sharedServer({ env: { OPENAI_API_KEY: KEY } });

async function addressOf(starting) {
  const server = await starting;
  onTestFinished(server.stop);
  return { baseUrl: `${server.url}/v1`, requests: server.requests };
}

test.each([
  ["openai", ["b", "a"]],
  ["anthropic", ["b", "a"]],
  ["gemini", ["models/b", "models/a"]],
])("%s lists its models", async (provider, ids) => {
  const { baseUrl, requests } = await addressOf(startLoopback(() => ({ data: ids.map((id) => ({ id })) })));
  expect(await reins.api("POST", "/previews/model-list", { provider, baseUrl })).toEqual({ items: ["a", "b"] });
  expect(requests[0].url).toMatch(/^\/v1\/models/);
});

test("a stored key is used for its own origin alone, and is masked when the provider quotes it", async () => {
  const refusing = (request, response) =>
    withStatus(401, { error: `Bad: ${request.headers.authorization}` })(request, response);
  const [own, other] = [await addressOf(startLoopback(refusing)), await addressOf(startLoopback(refusing))];
  const model = { provider: "groq", baseUrl: own.baseUrl, model: "m" };
  await reins.api("PUT", "/models/stored", { ...model, apiKey: KEY });
  for (const { baseUrl } of [own, other]) {
    const listed = await reins.request("POST", "/previews/model-list", {
      provider: "groq",
      baseUrl,
      savedAs: "stored",
    });
    const tested = await reins.api("POST", "/previews/model-test", { ...model, baseUrl, savedAs: "stored" });
    expect([listed.status, tested.ok]).toEqual([502, false]);
    expect([listed.text, tested.message]).toEqual(Array(2).fill(expect.stringContaining("refused the API key")));
    expect(listed.text + tested.message).not.toContain(KEY);
  }
  const keysSentTo = ({ requests }) => requests.map(({ headers }) => headers.authorization);
  expect([keysSentTo(own), keysSentTo(other)]).toEqual([Array(2).fill(`Bearer ${KEY}`), [undefined, undefined]]);
});

test.each([
  ["calls tools", [call("ping")], true, /calls tools/],
  ["ignores tools", [answer("Pong.")], false, /Use the command protocol/],
  [
    "refuses tools",
    [(_, response) => void response.writeHead(400).end("needs --enable-auto-tool-choice"), answer("OK")],
    false,
    /command protocol.*--enable-auto/,
  ],
])("the test reports when a model %s", async (_, script, callsTools, message) => {
  const { baseUrl } = await addressOf(startModel(script));
  expect(await reins.api("POST", "/previews/model-test", { provider: "vllm", baseUrl, model: "m" })).toMatchObject({
    ok: true,
    callsTools,
    message: expect.stringMatching(message),
  });
});

test.each([
  ["enforces it", raw('{"probe":"k7q"}'), true],
  ["ignores it", answer("OK"), false],
  ["only writes JSON", raw('{"reply":"OK"}'), false],
  ["refuses it", (_, response) => void response.writeHead(400).end("Unknown field"), false],
  ["is busy", (_, response) => void response.writeHead(429).end(), undefined],
  ["is cut off", raw('{"pro', "length"), undefined],
])("the test sends a schema whatever the setting, and reports when a server %s", async (_, reply, enforcesSchemas) => {
  const { baseUrl, requests } = await addressOf(startModel([call("ping"), reply]));
  const model = { provider: "openai-compatible", baseUrl, model: "m", enforcesSchemas: false };
  const outcome = await reins.api("POST", "/previews/model-test", model);
  expect([outcome.ok, outcome.enforcesSchemas]).toEqual([true, enforcesSchemas]);
  expect(JSON.stringify(requests[1].json.response_format)).toContain("k7q");
  expect(JSON.stringify(requests[1].json.messages)).not.toContain("k7q");
});

test("the test finds an account that is given no summaries of reasoning", async () => {
  const replies = [{ calls: [{ id: "a", name: "ping", arguments: "{}" }] }, { text: '{"probe":73}' }];
  const { baseUrl } = await addressOf(startProvider("responses", replies, { unverified: true }));
  expect(
    await reins.api("POST", "/previews/model-test", { provider: "openai", baseUrl, model: "gpt-5" }),
  ).toMatchObject({
    callsTools: true,
    enforcesSchemas: true,
    reasoningSummaries: false,
  });
});

test("a model shows what the price list has for it, and can be saved as it was read", async () => {
  const model = { provider: "openai", baseUrl: PROVIDERS.openai.baseUrl, model: "gpt-4o-2024-08-06" };
  const listed = { prices: { input: 2.5, output: 10 }, contextWindow: 128_000 };
  expect(
    await reins.api("POST", "/previews/model-prices", { baseUrl: model.baseUrl, model: model.model }),
  ).toMatchObject(listed);
  const saved = await reins.api("PUT", "/models/listed", await reins.api("PUT", "/models/listed", model));
  expect([saved.listed, saved.prices]).toMatchObject([listed, undefined]);
  expect((await reins.api("GET", "/models")).items).toContainEqual(saved);
});

test("OpenAI from the environment's key uses Responses, which its tools need", async () => {
  const model = await reins.api("POST", "/imports/openai-key");
  expect([formatIdOf(model), model.baseUrl, model.hasSecret]).toEqual(["responses", PROVIDERS.openai.baseUrl, true]);
});
