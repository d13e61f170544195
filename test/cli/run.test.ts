import { describe, expect, test } from "vitest";
import { atTerminal, command } from "../support/command";
import { never } from "../support/loopback";
import { inputs } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const tools = {
  find: {},
  refund: {
    method: "POST",
    confirm: "Refund it?",
    inputSchema: inputs({ order: { type: "string" }, amount: { type: "number" } }),
  },
};
const refund = (amount) => call("refund", { order: "A-1", amount });
const lastRunOf = async (agent) =>
  reins.api("GET", `/runs/${(await reins.api("GET", `/runs?agent=${agent}`)).items[0].id}`);

test("steps go to stderr and the answer to stdout, with nothing that a terminal would obey", async () => {
  const said = "Found\u001b[2J\u009b it.\nBye.";
  const { name, model } = await scenario({
    tools,
    script: [call("find", { q: "\u009bx" }), answer(said), answer(said)],
  });
  await reins.publish(name);
  const env = { REINS_URL: reins.url, REINS_API_KEY: await reins.keyOf("operator"), REINS_DATA: "elsewhere" };
  expect(await command(reins, ["run", name, "--conversation", "c-1", "Find", "it."], { env })).toEqual({
    code: 0,
    stdout: "Found\\u001b[2J\\u009b it.\nBye.\n",
    stderr: expect.stringMatching(/^→ Calling find with q: "\\u009bx"\n✓ find answered in \d+ ms\n$/),
  });

  const { stdout } = await command(reins, ["run", name, "--version", "1", "--json", "--conversation", "c-1"], {
    input: "Again.\n",
    env,
  });
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, input: "Again.", output: said });
  expect(stdout).not.toContain("\u009b");
  expect(model.requests.at(-1).body).toContain("Find it.");
});

test("with no terminal it never approves, and either leaves with the link or waits for the inbox", async () => {
  const { name, backend } = await scenario({ tools, script: [refund(5), refund(6), answer("Refunded.")] });
  const left = await command(reins, ["run", name, "Go."], { input: "a\ny\n" });
  expect(left).toMatchObject({
    code: 4,
    stdout: "",
    stderr: expect.stringContaining(`${reins.url}/runs/${(await lastRunOf(name)).id}`),
  });
  expect(backend.requests).toEqual([]);

  const waiting = command(reins, ["run", name, "Go.", "--wait"]);
  await waiting.shows("Waiting for a decision");
  await reins.decide(await lastRunOf(name), "approve");
  expect(await waiting).toMatchObject({ code: 0, stdout: "Refunded.\n" });
});

describe.runIf(process.platform === "linux")("at a terminal", () => {
  test("a call is edited, denied, or decided by someone else, and Ctrl+C stops the run", async () => {
    const { name, backend, model } = await scenario({ tools, script: [refund(5), refund(6), refund(7), refund(8)] });
    const session = atTerminal(reins, "run", name, "Go.");
    for (const amount of ["lots", "2.5"]) {
      await session.answer("[d]eny? ", "e\r");
      await session.answer("order: ", "\r");
      await session.answer("amount: ", `\u0015${amount}\r`);
      await session.answer("[d]eny? ", "a\r");
      await session.shows(amount === "lots" ? "The edited input is not valid" : "edited and approved refund");
    }
    await session.shows("amount: 6");
    await session.answer("[d]eny? ", "d\r");
    await session.answer("if any: ", "Too much.\r");

    await session.shows("amount: 7");
    expect(model.lastMessage().content).toContain("Too much.");
    await reins.decide(await lastRunOf(name), "approve");
    await session.shows("amount: 8");
    await session.answer("[d]eny? ", "\u0003");
    expect((await session).code).toBe(130);
    expect((await lastRunOf(name)).status).toBe("cancelled");
    expect(backend.requests.map(({ json }) => json)).toEqual([2.5, 7].map((amount) => ({ order: "A-1", amount })));
  });
});

test("each way of going wrong has its exit code, and help lists them", async () => {
  const [failing, hanging] = [await scenario({}), await scenario({ script: never })];
  const stopped = command(reins, ["run", hanging.name, "Go."]);
  await expect.poll(() => hanging.model.requests.length).toBe(1);
  stopped.child.kill("SIGINT");
  const results = await Promise.all([
    stopped,
    command(reins, ["run", failing.name, "Go."]),
    command(reins, ["run", "Nobody", "Go."]),
    command(reins, ["aply"]),
    command(reins, ["export"], { env: { REINS_API_KEY: await reins.keyOf("operator") } }),
    command(reins, ["apply", "--help"]),
  ]);
  expect(results.map(({ code, stdout, stderr }) => [code, stdout + stderr])).toEqual([
    [130, expect.stringContaining("The run was stopped.")],
    [1, expect.stringContaining("no reply left")],
    [2, 'There is no agent named "Nobody".\n'],
    [2, expect.stringContaining("Did you mean apply?")],
    [3, expect.stringContaining("builder")],
    [0, expect.stringMatching(/Examples:\n {2}reins apply.*Exit codes:/s)],
  ]);
});
