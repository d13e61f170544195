import { expect, test } from "vitest";
import { LIMITS } from "../../lib/core/limits";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call, calls } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();
const toolWith = (inputSchema) => ({ description: "", inputSchema, action: { kind: "fixed", reply: "ok" } });
const nested = (levels) => (levels === 0 ? { type: "string" } : inputs({ inner: nested(levels - 1) }));
const wide = (count) =>
  inputs(
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`field_${n}`, { type: "string", description: "d".repeat(400) }]),
    ),
  );

test.each([
  ["a request over 4 MB", "/runs", { input: "x".repeat(LIMITS.requestBytes) }, 413, /limit of 4 MB/],
  [
    "a message over a million characters",
    "/runs",
    { agent: "a", input: "x".repeat(1_000_001) },
    400,
    /input: .*1,000,000/,
  ],
  ["an import over 64 MB", "/imports/openapi", " ".repeat(LIMITS.importBytes + 1), 413, /limit of 64 MB/],
  ["broken JSON", "/runs", '{"agent":', 400, /not valid JSON/],
  ["JSON that is no object", "/runs", "[]", 400, /must be a JSON object/],
  ["JSON nested a million deep", "/runs", `{"a":${"[".repeat(1e6)}${"]".repeat(1e6)}}`, 400, /deeper than 200/],
  [
    "the same around a large integer",
    "/runs",
    `{"a":${"[".repeat(1e6)}12345678901234567890${"]".repeat(1e6)}}`,
    400,
    /deep/,
  ],
  ["a number of a million digits", "/runs", `{"a":${"9".repeat(1e6)}}`, 400, /over 1000 digits/],
  ["an unknown field", "/runs", { agent: "a", input: "b", wiat: true }, 400, /wiat/],
  ["a broken escape in the path", "/tools/%E0%A4/try", { body: {} }, 400, /encodes no character/],
])("%s is refused with its cause", async (_, path, body, status, cause) => {
  expect(await reins.request("POST", path, body)).toMatchObject({
    status,
    body: { error: { message: expect.stringMatching(cause) } },
  });
});

test("a request that does not declare its size is refused at the limit", async () => {
  const response = await fetch(`${reins.url}/api/v1/runs`, {
    method: "POST",
    headers: { authorization: `Bearer ${reins.settings.REINS_ADMIN_KEY}` },
    body: new Blob([" ".repeat(LIMITS.requestBytes + 1)]).stream(),
    duplex: "half",
  });
  expect(response.status).toBe(413);
});

test("an import may be far larger than other requests", async () => {
  const { name } = await scenario({});
  const paths = { "/pets": { get: { operationId: "list_pets" } } };
  const document = JSON.stringify({
    openapi: "3.0.3",
    info: { description: "x".repeat(5 * LIMITS.requestBytes) },
    paths,
  });
  expect((await reins.api("POST", "/imports/openapi", { connection: name, document })).tools).toHaveLength(1);
});

test("a schema of 1,000 described fields or 40 levels works, and one past the limits is refused", async () => {
  for (const schema of [wide(1000), nested(40)]) {
    await reins.api("PUT", "/tools/large", toolWith(schema));
    const tried = await reins.api("POST", "/tools/large/try", { body: {} });
    expect(tried.content).toContain("is required");
  }
  await expect(reins.api("PUT", "/tools/large", toolWith(wide(3000)))).rejects.toThrow("larger than 1 MB");
  await expect(reins.api("PUT", "/tools/large", toolWith(nested(60)))).rejects.toThrow("deeper than 100");
  expect((await reins.api("GET", "/tools/large")).inputSchema).toEqual(nested(40));
});

test("a reply with more calls than the limit makes none of them", async () => {
  const flood = calls(...Array(LIMITS.callsPerReply + 1).fill(call("look")));
  const stage = await scenario({ tools: { look: {} }, script: [flood, answer("Done.")] });
  const run = await stage.run();
  expect([run.output, run.steps[0].problem, stage.backend.requests]).toEqual([
    "Done.",
    expect.stringContaining("201 calls"),
    [],
  ]);
});

test("a response that never ends is given up at 32 MB, and the run goes on", async () => {
  const megabyte = Buffer.alloc(2 ** 20, "x");
  const pour = (response) => response.write(megabyte, (error) => error || pour(response));
  const stage = await scenario({
    tools: { dump: {} },
    script: [call("dump"), answer("Done.")],
    backend: (_, response) => void pour(response),
  });
  const run = await stage.run();
  expect([run.output, resultsOf(run)]).toEqual([
    "Done.",
    [{ isError: true, content: expect.stringContaining("32 MB") }],
  ]);
});
