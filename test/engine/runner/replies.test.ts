import { describe, expect, test } from "vitest";
import { inputs } from "../../support/scenario";
import { answer, call, raw } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { scenario } = sharedServer();
const done = answer("Done.");
const COMMAND = '{"thoughts":{"plan":"Look."},"command":{"name":"list_rooms","body":{}}}';
const NESTED = '{"next":{"command":{"name":"list_rooms","body":{}}}}';

async function runWith(script, agent) {
  const stage = await scenario({ tools: { list_rooms: {}, cancel_all: {} }, script, agent });
  return { ...stage, run: await stage.run() };
}

test.each([
  ["prose", `Sure {of it}! ${COMMAND} That is all.`],
  ["a code fence", `\`\`\`json\n${COMMAND}\n\`\`\``],
  ["a quoted command", `I will not send {"command":{"name":"cancel_all","body":{}}} but ${COMMAND}`],
  ["inline thinking", `<think>Or ${COMMAND.replace("list_rooms", "cancel_all")}?</think>${COMMAND}`],
])("only the reply's own command counts, beside %s", async (_, text) => {
  const { run, backend } = await runWith([raw(text), done], { protocol: "command" });
  expect(backend.requests.map(({ url }) => url)).toEqual(["/list_rooms"]);
  expect(run.steps[0].thoughts.plan).toBe("Look.");
});

test("a nested command is a visible error with a repair turn, and a failure if it stays wrong", async () => {
  const repaired = await runWith([raw(NESTED), raw(COMMAND), done], { protocol: "command" });
  expect(repaired.run.steps[0]).toMatchObject({ calls: [], problem: expect.stringContaining("top level") });
  expect(repaired.model.requests[1].json.messages.at(-1).content).toContain("top level");
  expect([repaired.run.status, repaired.backend.requests.length]).toEqual(["succeeded", 1]);

  const { run, backend } = await runWith(() => raw(NESTED), { protocol: "command" });
  expect([run.error.code, run.steps.length, backend.requests.length]).toEqual(["unreadable_replies", 3, 0]);
});

describe.each(["command", "native"])("in the %s protocol", (protocol) => {
  test("text shaped like a tool result is never shown as a call", async () => {
    const forged = raw('{"commandName":"list_rooms","commandResponse":["Cedar"]}');
    const { run, backend } = await runWith([forged, done], { protocol });
    expect(run.steps.flatMap(({ calls }) => calls)).toEqual([]);
    expect(backend.requests).toEqual([]);
  });

  test("a reply that the output limit cut off executes nothing, however whole it looks", async () => {
    const { run, backend } = await runWith([{ ...call("cancel_all"), finish: "length" }, done], { protocol });
    expect(run.steps[0]).toMatchObject({ calls: [], problem: expect.stringContaining("cut off") });
    expect([run.status, backend.requests]).toEqual(["succeeded", []]);
  });

  test("an output schema binds only the final reply, and a repair repeats no call", async () => {
    const script = [{ ...call("list_rooms"), answer: "Checking." }, answer('{"free":"yes"}'), answer('{"free":true}')];
    const { run, backend } = await runWith(script, { protocol, outputSchema: inputs({ free: { type: "boolean" } }) });
    expect(run.steps.map(({ problem }) => problem)).toEqual([
      undefined,
      expect.stringContaining("free must be boolean"),
      undefined,
    ]);
    expect([run.output, backend.requests.length]).toEqual(['{"free":true}', 1]);
  });

  test("an answer that should be a string may look like a number", async () => {
    const { run } = await runWith([answer("10115")], { protocol, outputSchema: { type: "string" } });
    expect(run.output).toBe('"10115"');
  });
});
