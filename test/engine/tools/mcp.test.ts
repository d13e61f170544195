import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resultsOf } from "../../support/scenario";
import { answer, call } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";
import { listen, startMcp, tryTool } from "../../support/tool-sources";

const { reins, scenario } = sharedServer();

const REFERENCE = resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js");

async function startReference(port) {
  const child = spawn(process.execPath, [REFERENCE, "streamableHttp"], {
    env: { PORT: port },
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  for await (const chunk of child.stderr.iterator({ destroyOnReturn: false }))
    if (String(chunk).includes("listening")) break;
  return child;
}

test("the reference server is imported and called, also after it restarts", async () => {
  const free = await listen(() => {});
  free.stop();
  const { port } = new URL(free.url);
  const first = await startReference(port);
  await reins.api("PUT", "/connections/reference", { kind: "mcp", baseUrl: `${free.url}/mcp` });
  expect(await reins.api("POST", "/imports/mcp", { connection: "reference" })).toMatchObject({
    tools: expect.arrayContaining(["echo"]),
    skipped: [],
  });
  expect((await tryTool(reins, "get-tiny-image")).content).toContain("image/png");
  first.kill("SIGKILL");
  await once(first, "exit");
  expect((await tryTool(reins, "echo", { message: "lost" })).content).toMatch(/connection was refused/);
  await startReference(port);
  expect((await tryTool(reins, "echo", { message: "again" })).content).toBe("Echo: again");
});

test("a stdio server starts only if the operator's file names it", async () => {
  await reins.api("PUT", "/connections/local", { kind: "mcp", baseUrl: "stdio:everything" });
  const check = () => reins.api("POST", "/connections/local/test", {});
  expect(await check()).toEqual({ ok: false, message: expect.stringContaining("no server named") });
  writeFileSync(
    join(reins.folder, "mcp.json"),
    JSON.stringify({ mcpServers: { everything: { command: process.execPath, args: [REFERENCE] } } }),
  );
  const { tools } = await reins.api("POST", "/imports/mcp", { connection: "local", operations: ["get-sum"] });
  expect((await tryTool(reins, tools[0], { a: 2, b: 3 })).content).toContain("5");
});

test("the newest generation: three pages, exact arguments, isError, and changes that wait for a person", async () => {
  const inputSchema = { type: "object", properties: { room: { type: "string" } }, additionalProperties: false };
  const tools = ["one", "two", "three"].map((name) => ({
    name,
    description: "Looks.",
    inputSchema,
    annotations: { readOnlyHint: true },
  }));
  const received = [];
  const server = await startMcp(
    tools,
    (params) => received.push(params.arguments) && { isError: true, content: [{ type: "text", text: "Room taken" }] },
  );
  onTestFinished(server.stop);
  await reins.api("PUT", "/connections/rooms", { kind: "mcp", baseUrl: server.url });
  expect((await reins.api("POST", "/imports/mcp", { connection: "rooms" })).tools).toEqual(["one", "two", "three"]);

  const s = await scenario({
    script: [call("three", { room: "A" }), answer("No.")],
    agent: { tags: { any: ["rooms"] } },
  });
  const waiting = await s.run();
  expect(waiting.status).toBe("waiting");
  expect(resultsOf(await reins.decide(waiting, "approve"))).toEqual([{ isError: true, content: "Room taken" }]);
  expect(received).toEqual([{ room: "A" }]);

  tools[0].description = "Changed.";
  const { operations, digest } = await reins.api("POST", "/previews/mcp", { connection: "rooms" });
  expect(operations[0].changes).toEqual([{ path: ["description"], before: "Looks.", after: "Changed.", kept: false }]);
  tools[0].description = "Changed again.";
  expect((await reins.request("POST", "/imports/mcp", { connection: "rooms", digest })).status).toBe(409);
  expect((await reins.api("GET", "/tools/one")).description).toBe("Looks.");
});

const failing =
  (code, message = "It broke") =>
  () =>
    Promise.reject(Object.assign(new Error(message), { code }));

/** Runs an agent that calls the server's one tool without asking. */
async function runAgainst(url, more = {}) {
  const s = await scenario({ script: [call("pay", {}), answer("Done.")], agent: { tags: { any: ["paying"] } } });
  await reins.api("PUT", "/connections/payments", { kind: "mcp", baseUrl: url });
  const action = { kind: "mcp", connection: "payments", tool: "pay" };
  const tool = { description: "Pays.", tags: ["paying"], inputSchema: { type: "object" }, confirm: false, action };
  await reins.api("PUT", "/tools/pay", { ...tool, ...more });
  return s.run();
}

const outcomeOf = (run) => run.pending[0]?.reason ?? resultsOf(run)[0].content;

test.each([
  ["an internal error", failing(-32603), "outcome-unknown"],
  ["an error of the server's own", failing(-32000), "outcome-unknown"],
  ["a malformed result", () => ({ content: "paid" }), "outcome-unknown"],
  ["invalid arguments", failing(-32602), "refused the call"],
  ["an internal error in a read", failing(-32603), "failed during the call: It broke", { effect: "read" }],
])("after %s", async (_, onCall, outcome, more = {}) => {
  const server = await startMcp([], onCall);
  onTestFinished(server.stop);
  expect(outcomeOf(await runAgainst(server.url, more))).toContain(outcome);
});

test.each([
  [302, "", "outcome-unknown"],
  [303, "", "outcome-unknown"],
  [408, "", "outcome-unknown"],
  [400, '{"error":{"code":-32603,"message":"The session store failed"}}', "outcome-unknown"],
  [400, "No such account", "refused the call"],
])("a call that gets HTTP %i %s is sent once", async (status, text, outcome) => {
  let calls = 0;
  const server = await startMcp([], undefined, (request, response) => {
    if (request.method === "GET") return response.writeHead(404).end();
    if (request.headers["mcp-method"] !== "tools/call") return undefined;
    calls++;
    return response.writeHead(status, { location: "/receipt" }).end(text);
  });
  onTestFinished(server.stop);
  expect(outcomeOf(await runAgainst(server.url))).toContain(outcome);
  expect(calls).toBe(1);
});
