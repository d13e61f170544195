import { expect, test } from "vitest";
import { inputs } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

test("a definition keeps descriptions, formats, defaults, enums and bounds", async () => {
  const inputSchema = inputs(
    {
      day: { type: "string", format: "date", description: "Which day" },
      seats: { type: "integer", minimum: 1, maximum: 9, default: 2 },
      area: { enum: ["inside", "terrace"] },
    },
    ["day"],
  );
  const { name } = await scenario({
    agent: { protocol: "command" },
    tools: { 预订: { description: "Books a table.", inputSchema } },
  });
  const { system, tools, tokens } = await reins.api("GET", `/agents/${name}/prompt`);
  const [{ definition }] = tools;
  expect(definition).toMatch(/^\/\/ Books a table\.\ntype 预订 = \{\nday: string \/\/ Which day.*date/);
  expect(definition).toMatch(/seats\?: number \/\/.*1.*9.*default 2/);
  expect(definition).toContain('area?: "inside" | "terrace"');
  expect(system).toContain(definition);
  expect(tokens).toBeGreaterThan(tools[0].tokens);
});

test.each(["command", "native"])(
  "the preview is what is sent, and the time is told outside it (%s)",
  async (protocol) => {
    const { name, run, model } = await scenario({
      agent: { protocol },
      tools: { ping: {} },
      script: () => answer("Hi."),
    });
    await run("Hello", { timeZone: "Asia/Shanghai" });
    await run("Hello", { timeZone: "America/Lima" });
    const { system, request } = await reins.api("GET", `/agents/${name}/prompt`);
    const [first, second] = model.requests.map(({ json }) => json);
    expect([first.messages[0].content, second.messages[0].content]).toEqual([system, system]);
    expect({ ...request, messages: [] }).toEqual({ ...first, messages: [] });
    expect(first.messages[1].content).toMatch(
      /^Hello\n\n\[Now: \w+day \d{4}-\d\d-\d\d \d\d:\d\d, Asia\/Shanghai, UTC\+08:00\]$/,
    );
    expect("tools" in first).toBe(protocol === "native");
  },
);

test("a base prompt substitutes once, evaluates nothing, and cannot lose the tools or the format", async () => {
  const role = "Say {{name}} and $& and {{tools}}.";
  const { name } = await scenario({
    agent: { protocol: "command", role, basePrompt: "I am {{ name }}. {{role}}" },
    tools: { ping: {} },
  });
  const { system } = await reins.api("GET", `/agents/${name}/prompt`);
  expect(system.startsWith(`I am ${name}. ${role}\n\n# Commands\n`)).toBe(true);
  expect(system).toMatch(/type Finish =.*\/\/ Does ping\..*Reply with one JSON object/s);
});

test.each(["command", "native"])(
  "a conversation carries earlier calls and results, and each request can be rebuilt (%s)",
  async (protocol) => {
    const { run, model } = await scenario({
      agent: { protocol },
      tools: { lookup: {} },
      backend: () => ({ desk: "D4" }),
      script: [call("lookup"), answer("D4."), answer("Still D4.")],
    });
    const first = await run("Which desk?");
    const second = await run("And now?", { conversation: first.conversation });
    const sent = model.requests.map(({ json }) => json);
    expect(sent[2].messages.slice(0, 4)).toEqual(sent[1].messages);
    expect(sent[2].messages[3].content).toContain('{"desk":"D4"}');
    const rebuilt = [`${first.id}/steps/0`, `${first.id}/steps/1`, `${second.id}/steps/0`].map((step) =>
      reins.api("GET", `/runs/${step}/request`),
    );
    expect(await Promise.all(rebuilt)).toEqual(sent);
  },
);

test("two names that TypeScript would spell alike stay two tools", async () => {
  const { run, backend } = await scenario({
    agent: { protocol: "command" },
    tools: { "math.gcd": {}, math_gcd: {} },
    script({ json: { messages } }) {
      const type = [...messages[0].content.matchAll(/^type (math\w+)/gm)][messages.length / 2 - 1];
      return type ? call(type[1]) : answer("Done.");
    },
  });
  await run();
  expect(backend.requests.map(({ url }) => url).sort()).toEqual(["/math.gcd", "/math_gcd"]);
});
