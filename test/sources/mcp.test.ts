import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";
import { listen, startMcp, tryTool } from "./setup";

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
