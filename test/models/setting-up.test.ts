import { expect, onTestFinished, test } from "vitest";
import { formatIdOf, PROVIDERS } from "../../lib/core/providers";
import { startLoopback, withStatus } from "../support/loopback";
import { answer, call, startModel } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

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
])("the test tells when a model %s", async (_, script, callsTools, message) => {
  const { baseUrl } = await addressOf(startModel(script));
  expect(await reins.api("POST", "/previews/model-test", { provider: "vllm", baseUrl, model: "m" })).toMatchObject({
    ok: true,
    callsTools,
    message: expect.stringMatching(message),
  });
});

test("OpenAI from the environment's key uses Responses, which its tools need", async () => {
  const model = await reins.api("POST", "/imports/openai-key");
  expect([formatIdOf(model), model.baseUrl, model.hasSecret]).toEqual(["responses", PROVIDERS.openai.baseUrl, true]);
});
