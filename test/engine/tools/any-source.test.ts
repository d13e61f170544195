import { expect, onTestFinished, test } from "vitest";
import { startLoopback, withStatus } from "../../support/loopback";
import { inputs, resultsOf } from "../../support/scenario";
import { answer, call } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { reins, scenario } = sharedServer();

const text = { type: "string" };
const handOver = (agent) => ({ inputSchema: inputs({ message: text }), action: { kind: "agent", agent } });

test("an inner agent's confirmation appears in the top run, and resumes the inner one", async () => {
  const billing = await scenario({
    tools: { refund: { method: "POST" } },
    script: [call("refund", { amount: 80 }), answer("Refunded.")],
  });
  const frontDesk = await scenario({
    tools: { billing: handOver(billing.name) },
    script: [call("billing", { message: "Refund." }), answer("Done.")],
  });
  const waiting = await frontDesk.run();
  expect([waiting.status, billing.backend.requests.length]).toEqual(["waiting", 0]);
  expect(resultsOf(await reins.decide(waiting, "approve", { body: { amount: 30 } }))[0].content).toContain("Refunded.");
  expect(billing.backend.requests.map(({ json }) => json)).toEqual([{ amount: 30 }]);
});

test("agents cannot call in a circle, or nest without end", async () => {
  const circle = await scenario({ script: [call("myself", { message: "Hi" }), answer("No.")] });
  await reins.api("PUT", "/tools/myself", { description: "", tags: [circle.name], ...handOver(circle.name) });
  expect(resultsOf(await circle.run())[0].content).toContain("in a circle");

  let top = await scenario({});
  for (const name of ["d1", "d2", "d3", "d4"]) {
    const relay = ({ json }) => answer(json.messages.at(-1).content);
    top = await scenario({ tools: { [name]: handOver(top.name) }, script: [call(name, { message: "Hi" }), relay] });
  }
  expect((await top.run()).output).toContain("nested 4 deep");
});

test("the model neither sees nor overrides what the caller supplies", async () => {
  const s = await scenario({
    backend: ({ headers }) => headers,
    tools: {
      orders: {
        inputSchema: inputs({ customer: text, login: text, filter: { type: "object" } }),
        bindings: { customer: { context: "id" }, login: { token: "user", prefix: "Bearer " } },
        action: { inputs: { login: { in: "header", name: "Authorization" } } },
      },
    },
    script: [call("orders", { filter: { customer: "other", state: "open" } }), answer("Done.")],
  });
  await s.run("Go.", { context: { id: "c7" }, tokens: { user: "the-callers-own-token" } });
  expect(s.backend.requests).toMatchObject([
    { url: "/orders?state=open&customer=c7", headers: { authorization: "Bearer the-callers-own-token" } },
  ]);
  expect(Object.keys(s.model.requests[0].json.tools[0].function.parameters.properties)).toEqual(["filter"]);
  expect(s.model.requests[1].body).not.toContain("the-callers-own-token");
});

test("an OAuth2 token is fetched once, renewed when refused, and its secret stays with its origin", async () => {
  const issuer = await startLoopback(() => ({ access_token: `token-${issuer.requests.length}` }));
  onTestFinished(issuer.stop);
  const auth = { type: "oauth2", tokenUrl: issuer.url, clientId: "id" };
  const s = await scenario({
    connection: { auth: { ...auth, clientSecret: "secret" } },
    tools: { ping: {} },
    backend: (request, response) => withStatus(s.backend.requests.length === 2 ? 401 : 200, {})(request, response),
  });
  for (const _ of [1, 2]) expect((await s.try("ping")).isError).toBe(false);
  expect(s.backend.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer token-1",
    "Bearer token-1",
    "Bearer token-2",
  ]);
  expect(issuer.requests[0]).toMatchObject({
    body: "grant_type=client_credentials",
    headers: { authorization: `Basic ${btoa("id:secret")}` },
  });
  const draft = { kind: "http", baseUrl: s.backend.url, auth: { ...auth, tokenUrl: s.backend.url } };
  expect(await reins.api("POST", `/connections/${s.name}/test`, { draft })).toEqual({
    ok: false,
    message: expect.stringContaining("no secret"),
  });
});

test("past the threshold an agent searches for its tools, in Chinese too", async () => {
  const filler = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [`filler_${i}`, { description: "创建用户账户" }]),
  );
  const s = await scenario({
    tools: {
      ...filler,
      track: {
        description: "查询包裹的物流状态",
        inputSchema: { ...inputs({ slot: { $ref: "#/$defs/Slot" } }), $defs: { Slot: inputs({ day: text }) } },
        method: "POST",
        confirm: false,
      },
    },
    agent: { protocol: "command" },
    script: [
      call("SearchTools", { query: "我的包裹到哪里了" }),
      call("track", { slot: { day: "Mon" } }),
      answer("Done."),
    ],
  });
  const preview = await reins.api("GET", `/agents/${s.name}/prompt`);
  expect([preview.searchesTools, preview.tools.length, preview.system.includes("type track")]).toEqual([
    true,
    41,
    false,
  ]);
  expect(resultsOf(await s.run())[0].content).toContain("type track_Slot = { day: string }");
  expect(s.backend.requests[0].json).toEqual({ slot: { day: "Mon" } });
});

test("a tuple renders without the generator's own comments", async () => {
  const pair = { type: "array", prefixItems: [text, { type: "number" }] };
  const inputSchema = inputs({ a: pair, b: { ...pair, description: "A pair" } });
  const tool = { name: "t", description: "", inputSchema, action: { kind: "fixed", reply: "" } };
  const { definition } = await reins.api("POST", "/previews/tool", { tool });
  expect(definition).toBe("type t = {\na: [string, number]\nb: [string, number] // A pair\n}");
});
