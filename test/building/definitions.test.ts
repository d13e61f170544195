import { expect, test } from "vitest";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const TOOL = {
  description: "Tells the time.",
  tags: [],
  inputSchema: { type: "object" },
  action: { kind: "fixed", reply: "Noon" },
};
const AGENT = { role: "", model: "Demo (scripted, no AI)", tags: {} };
const http = (path) => ({ kind: "http", connection: "Sample API", method: "GET", path });

test.each(["查询订单", "حالة الطلب", "math.factorial", "100% a?b#c"])(
  "a tool named %s is stored, taken back as it was read, and deleted",
  async (name) => {
    const path = `/tools/${encodeURIComponent(name)}`;
    await reins.api("PUT", path, TOOL);
    expect(await reins.api("PUT", path, await reins.api("GET", path))).toMatchObject({ name, ...TOOL, revision: 2 });
    await reins.api("DELETE", path);
    expect((await reins.request("GET", path)).body.error.code).toBe("not_found");
  },
);

test.each([
  ["/tools/t", { ...TOOL, inputSchema: inputs({ age: { type: "intger" } }) }, "properties.age.type must be one of"],
  ["/tools/t", { ...TOOL, inputSchema: { type: "array" } }, 'type must be "object"'],
  ["/tools/t", { ...TOOL, inputSchema: inputs({ a: { $ref: "./other.json" } }) }, "other.json"],
  ["/tools/t", { ...TOOL, trim: "users.{" }, "trim expression"],
  ["/tools/t", { ...TOOL, confrim: "Sure?" }, "confrim"],
  ["/tools/t", { ...TOOL, tags: "a" }, "tags:"],
  ["/tools/t", { ...TOOL, action: { ...http("/"), connection: "nowhere" } }, 'no connection named "nowhere"'],
  ["/tools/t", { ...TOOL, inputSchema: inputs({ id: {} }), action: http("/orders/{number}") }, "{number}"],
  ["/tools/Finish", TOOL, "built-in"],
  ["/tools/t", "{ nope", "not valid JSON"],
  ["/agents/a", { ...AGENT, maxSteps: 1001 }, "maxSteps:"],
  ["/agents/a", { ...AGENT, model: "absent" }, 'no model named "absent"'],
  ["/agents/a", { ...AGENT, basePrompt: "{{rol}}" }, "{{rol}}"],
  ["/connections/c", { kind: "http", baseUrl: "file:///etc" }, "baseUrl:"],
])("PUT %s is refused with its cause (%#)", async (path, body, cause) => {
  const { status, body: rejected } = await reins.request("PUT", path, body);
  expect({ status, ...rejected }).toEqual({
    status: 400,
    error: { code: "invalid_input", message: expect.stringContaining(cause) },
  });
});

test("a stale revision is refused, and only one of two racing saves wins", async () => {
  const { revision } = await reins.api("PUT", "/tools/raced", TOOL);
  const saves = await Promise.all(
    ["A", "B"].map((description) => reins.request("PUT", "/tools/raced", { ...TOOL, description, revision })),
  );
  expect(saves.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await reins.request("PUT", "/tools/raced", { ...TOOL, revision: 0 })).status).toBe(409);
});

test("lists come in pages", async () => {
  const { items: all } = await reins.api("GET", "/tools");
  const first = await reins.api("GET", "/tools?limit=5");
  const second = await reins.api("GET", `/tools?limit=50&cursor=${first.next}`);
  expect([...first.items, ...second.items]).toEqual(all);
  expect(second.next).toBeUndefined();
});

test("a waiting run goes on unchanged through edits and renames, and what is in use cannot be deleted", async () => {
  const { name, run, backend } = await scenario({
    tools: { pay: { method: "POST" } },
    script: [call("pay"), answer("Paid.")],
  });
  const waiting = await run();
  await reins.api("PUT", "/tools/pay", TOOL);
  for (const kind of ["connections", "models", "agents"])
    await reins.api("POST", `/${kind}/${name}/rename`, { to: "renamed" });

  expect((await reins.decide(waiting, "approve")).output).toBe("Paid.");
  expect(backend.requests).toHaveLength(1);
  expect((await reins.api("GET", "/runs?agent=renamed")).items).toMatchObject([
    { id: waiting.id, status: "succeeded" },
  ]);
  expect(await reins.request("DELETE", "/models/renamed")).toMatchObject({
    status: 409,
    text: expect.stringContaining("the agent"),
  });
});

test.each(["command", "native"])("a tool outside the filter cannot be called (%s)", async (protocol) => {
  const { run, backend } = await scenario({
    agent: { protocol },
    tools: { allowed: {}, secret: { tags: ["other"] } },
    script: [call("secret"), answer("Sorry.")],
  });
  expect(resultsOf(await run())).toEqual([{ isError: true, content: expect.stringContaining("no tool named secret") }]);
  expect(backend.requests).toEqual([]);
});

test("the OpenAPI document describes the routes", async () => {
  const { paths } = await reins.api("GET", "/openapi.json");
  expect(Object.keys(paths["/tools/{name}"]).sort()).toEqual(["delete", "get", "put"]);
  expect(paths["/runs"].post.requestBody.content["application/json"].schema.required).toEqual(["agent", "input"]);
});
