import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createClient } from "../../lib/api/client";
import { inputs } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";
import { OVER_50, PER_ORDER, refunding } from "./refunds";

const { reins, scenario } = sharedServer();

const detailsOf = ({ id }) => reins.api("GET", `/approvals/runs/${id}`);
const reasonOf = async (run) => (await detailsOf(run)).pending[0].verdict.reason;
const verdictsOf = async ({ id }) => (await reins.updates(id)).flatMap(({ event }) => event?.verdict ?? []);
const statusesOf = async (...starts) => {
  const statuses = [];
  for (const start of starts) statuses.push((await start()).status);
  return statuses;
};

async function saveTool(name, changes) {
  const { id, name: _, revision, updatedAt, ...tool } = await reins.api("GET", `/tools/${name}`);
  return reins.api("PUT", `/tools/${name}`, { ...tool, ...changes });
}

describe("a condition", () => {
  test("lets a small refund run, asks about a large or an incomplete one, and logs why", async () => {
    const { refund, paid } = await refunding(scenario, { confirmWhen: OVER_50 });
    expect(await verdictsOf(await refund(50))).toEqual([
      { asks: "nobody", reason: "The condition is not met: amount > 50." },
    ]);
    expect(await reasonOf(await refund(undefined))).toBe("The rule could not be checked: input.amount is missing.");
    const large = await refund(51);
    expect([await reasonOf(large), paid()]).toEqual(["The condition is met: amount > 50.", [50]]);
    expect((await reins.decide(large, "approve", { body: { amount: 70 } })).status).toBe("succeeded");
    expect(paid()).toEqual([50, 70]);
  });

  test.each([{ confirm: false }, { effect: "read" }])("also applies to a tool with %o", async (fields) => {
    const { refund } = await refunding(scenario, { confirmWhen: OVER_50, ...fields });
    expect([(await refund(5)).status, (await refund(500)).status]).toEqual(["succeeded", "waiting"]);
  });

  test("reads the user and bound inputs, but no secret", async () => {
    const bindings = {
      order: { user: "id" },
      shop: { context: "shop" },
      pass: { token: "shop" },
      key: { secret: "shop" },
    };
    const confirmWhen = "input.order != user.id or input.shop != 'Oslo' ? true : $error($string(input))";
    const { refund } = await refunding(
      scenario,
      { bindings, confirmWhen },
      { connection: { secrets: [{ name: "shop", value: "a-secret-0123456789" }] } },
    );
    const caller = {
      user: { id: "c7", name: "Cleo" },
      context: { shop: "Oslo" },
      tokens: { shop: "a-token-0123456789" },
    };
    const { user, by, pending } = await detailsOf(await refund(5, "forged", caller));
    expect(pending[0].verdict.reason).toContain('{"amount":5,"order":"c7","shop":"Oslo"}');
    expect(pending[0].bound).toEqual({ order: "c7", shop: "Oslo", pass: "[secret]", key: "[secret]" });
    expect([user.name, by.name]).toEqual(["Cleo", "REINS_ADMIN_KEY"]);
  });

  test("that never ends asks, while other runs finish", { tags: ["slow"] }, async () => {
    const endless = await refunding(scenario, { confirmWhen: "($f := function() { $f() }; $f())" });
    const other = await refunding(scenario, { confirmWhen: OVER_50 });
    const [stuck, quick] = await Promise.all([endless.refund(1), other.refund(1)]);
    expect([await reasonOf(stuck), quick.status]).toEqual([
      expect.stringContaining("could not be checked"),
      "succeeded",
    ]);
  });

  test("is checked when it is saved, shows in diffs and exports, and is read by the coach", async () => {
    const { tool, name } = await refunding(scenario, { confirm: false });
    await reins.publish(name);
    await expect(saveTool(tool, { confirmWhen: "input.amount >" })).rejects.toThrow("approval rule is not valid");
    const rule = { confirmWhen: "input.sum > 50 or input.amount > 50" };
    await saveTool(tool, rule);
    const { changes } = await reins.api("GET", `/agents/${name}/diff`);
    expect(changes).toMatchObject([{ asks: true, fields: [{ field: "confirmWhen", after: rule.confirmWhen }] }]);
    expect((await reins.request("POST", "/exports", {})).text).toContain(`confirmWhen: ${rule.confirmWhen}`);

    const { id, revision, updatedAt, ...draft } = await reins.api("GET", `/tools/${tool}`);
    const { findings } = await reins.api("POST", "/previews/tool", { tool: draft });
    expect(findings.map(({ code }) => code).filter((code) => /^rule|unasked/.test(code))).toEqual([
      "rule-unknown-input",
      "rule-optional-input",
      "rule-without-total",
    ]);
  });

  test("does not spare a fork from asking", async () => {
    const { refund, paid } = await refunding(scenario, { confirmWhen: OVER_50 });
    const { id } = await refund(5);
    const fork = (keep) => reins.api("POST", `/runs/${id}/forks`, { keep, wait: true });
    expect([(await fork(0)).status, (await fork(1)).status, paid()]).toEqual(["waiting", "succeeded", [5]]);
  });
});

describe("a running total", () => {
  const limited = (total = PER_ORDER, setUp = {}) => refunding(scenario, { confirmTotals: [total] }, setUp);

  test("adds up across runs and spellings, and outlives deleted runs", async () => {
    const { refund, name, paid } = await limited();
    await refund(49);
    await refund(-100);
    await reins.api("POST", "/deletions", { runs: { agent: name } });
    expect((await reins.api("GET", `/runs?agent=${name}`)).items).toEqual([]);
    expect(await reasonOf(await refund(49, " a-１７"))).toBe(
      "With this call, amount adds up to 98 for this order in 24 hours, over the limit of 50.",
    );
    await refund(49, "B-2");
    expect(paid()).toEqual([49, -100, 49]);
  });

  test("lets one refund through of many in one step, or in runs at once", async () => {
    const { run, refund, paid } = await limited();
    const { pending } = await run(JSON.stringify(Array(3).fill({ amount: 49, order: "1" })));
    await Promise.all(Array.from({ length: 8 }, () => refund(48, "2")));
    expect([pending.length, paid()]).toEqual([2, [49, 48]]);
  });

  test("leaves out denied, stopped, failed and rehearsed calls, and counts an edit as it ran", async () => {
    const backend = ({ json }, response) =>
      Object.assign(response, { statusCode: json.amount === 45 ? 422 : 200 }) && {};
    const { refund, tool, paid } = await limited(PER_ORDER, { backend });
    await reins.decide(await refund(60), "deny");
    await reins.api("POST", `/runs/${(await refund(60)).id}/cancel`, {});
    await refund(45);
    await refund(44, "A-17", { faults: { [tool]: { kind: "empty" } } });
    await reins.decide(await refund(60), "approve", { body: { amount: 0.1, order: "A-17" } });
    await refund(49.7);
    await refund(0.2);
    expect([(await refund(0.01)).status, paid()]).toEqual(["waiting", [45, 0.1, 49.7, 0.2]]);
  });

  test("keeps a call whose outcome is unknown", async () => {
    const { refund } = await limited(PER_ORDER, { backend: (_, response) => void response.destroy() });
    await reins.decide(await refund(49), "deny");
    expect(await reasonOf(await refund(49))).toContain("98");
  });

  test("forgets a call after its period, but not one that still waits", async () => {
    const { refund } = await limited({ ...PER_ORDER, hours: 1e-9 });
    const statuses = await statusesOf(...[49, 49, 60, 1].map((amount) => () => refund(amount)));
    expect(statuses).toEqual(["succeeded", "succeeded", "waiting", "waiting"]);
  });

  test("counts calls per user, and asks where there is none", async () => {
    const { refund } = await limited({ per: "user", hours: 1, over: 1 });
    const statuses = await statusesOf(...["a", "b", "a"].map((id) => () => refund(1, id, { user: { id } })));
    expect(statuses).toEqual(["succeeded", "succeeded", "waiting"]);
    expect(await reasonOf(await refund(1))).toContain("the run has no user");
  });

  test("goes on under its id when its input is renamed", async () => {
    const { refund, run, tool } = await limited();
    await refund(49);
    await saveTool(tool, {
      inputSchema: inputs({ euros: { type: "number" }, order: { type: "string" } }),
      confirmTotals: [{ ...PER_ORDER, sum: "input.euros", id: "input.amount/input.order" }],
    });
    expect(await reasonOf(await run('[{"euros": 49, "order": "A-17"}]'))).toContain("euros adds up to 98");
  });
});

test("the preview judges past calls by a draft's rule, and counts nothing", async () => {
  const { refund, tool } = await refunding(scenario, { confirm: false });
  for (const [amount, order] of [
    [30, "1"],
    [30, "1"],
    [30, "2"],
    [5, "blocked"],
  ])
    await refund(amount, order);
  const { id, name, revision, updatedAt, ...saved } = await reins.api("GET", `/tools/${tool}`);
  const rule = { confirmWhen: 'input.order = "blocked"', confirmTotals: [PER_ORDER] };
  const { calls } = await reins.api("POST", "/previews/rule", { savedAs: tool, tool: { ...saved, ...rule } });
  expect(calls.map(({ input, asks }) => `${input.order} ${asks}`)).toEqual([
    "blocked staff",
    "2 nobody",
    "1 staff",
    "1 nobody",
  ]);
  await saveTool(tool, rule);
  expect((await refund(50, "1")).status).toBe("succeeded");
});

test("an approver sees the earlier turns", async () => {
  const { run, refund } = await refunding(scenario, {});
  const { conversation } = await run("It came broken.");
  expect((await detailsOf(await refund(5, "1", { conversation }))).earlier).toEqual([
    { role: "user", text: "It came broken." },
    { role: "assistant", text: "Which order is it?" },
  ]);
});

/** An agent that has the refunding agent as its only tool. */
const calling = (inner, body) =>
  scenario({
    tools: {
      [`ask_${inner.tool}`]: {
        action: { kind: "agent", agent: inner.name },
        inputSchema: inputs({ message: { type: "string" } }),
      },
    },
    script: [call(`ask_${inner.tool}`, { message: JSON.stringify([body]) }), answer("Done.")],
  });

describe("in a chat", () => {
  const rule = { confirmWhen: OVER_50, confirmedBy: "visitor", bindings: { shop: { value: "Oslo" } } };

  async function visitorOf(agent) {
    await reins.publish(agent);
    const { url } = await reins.api("PUT", `/agents/${agent}/chat-link`, {});
    const { chat } = createClient(`${reins.url}/api/v1`, `${url.split("/").at(-1)}.${randomBytes(16).toString("hex")}`);
    return {
      send: (amount) => chat.send({ agent, input: JSON.stringify([{ amount, order: "1" }]), wait: true }),
      approve: ({ id }, { callId, seq }, body = undefined) =>
        chat.decide({ agent, id, callId, seq, body, decision: "approve", wait: true }),
    };
  }

  test("the visitor confirms what the rule lets pass, sees nothing of it, and leaves the rest to staff", async () => {
    const { name, paid } = await refunding(scenario, { ...rule, approvers: { group: "Finance" } });
    const visitor = await visitorOf(name);
    const small = await visitor.send(40);
    expect(JSON.stringify(small)).not.toMatch(/Oslo|Finance|condition/);
    await visitor.approve(small, small.questions[0], { amount: 45 });
    expect([await visitor.send(60), paid()]).toMatchObject([{ questions: [], waitsForStaff: true }, [45]]);
  });

  test.each(["the agent", "an inner agent"])("a visitor cannot turn 40 into 4,000 with %s", async (which) => {
    const stage = await refunding(scenario, rule);
    const visitor = await visitorOf((which === "the agent" ? stage : await calling(stage, { amount: 40 })).name);
    const turn = await visitor.send(40);
    expect(await visitor.approve(turn, turn.questions[0], { amount: 4000 })).toMatchObject({
      questions: [],
      waitsForStaff: true,
    });
    const run = await reins.api("GET", `/runs/${turn.id}`);
    await expect(visitor.approve(turn, run.pending[0])).rejects.toMatchObject({ code: "conflict" });
    expect([run.pending[0].command.body, stage.paid()]).toEqual([{ amount: 4000 }, []]);
    await reins.decide(run, "approve");
    expect(stage.paid()).toEqual([4000]);
  });
});

describe("who may approve", () => {
  /** A signed-in person. Each request resolves to its status and body. */
  async function person(name, role, groups = []) {
    const headers = { origin: reins.url, "content-type": "application/json" };
    const { link } = await reins.api("POST", "/invitations", { role });
    const email = `${name}@example.com`;
    const body = JSON.stringify({ token: new URL(link).hash.slice(1), name, email, password: "a long password" });
    const joined = await fetch(`${reins.url}/api/auth/join`, { method: "POST", headers, body });
    headers.cookie = joined.headers.getSetCookie()[0].split(";")[0];
    async function send(method, path, input = undefined) {
      const response = await fetch(`${reins.url}/api/v1${path}`, { method, headers, body: JSON.stringify(input) });
      return { status: response.status, body: await response.json() };
    }
    await reins.api("PUT", `/people/${(await send("GET", "/me")).body.userId}/groups`, { groups });
    return send;
  }
  const keyed = (key) => (method, path, body) => reins.request(method, path, body, key);
  const approve = (send, { id, pending: [{ callId, seq }] }) =>
    send("POST", `/runs/${id}/decisions`, { callId, seq, decision: "approve", wait: true });
  const refused = (text) => ({ status: 403, body: { error: { message: expect.stringContaining(text) } } });

  test("only the group may, also for an inner agent and an unknown outcome, but anyone may deny", async () => {
    const backend = (_, response) => void response.destroy();
    const stage = await refunding(scenario, { approvers: { group: "Finance" } }, { backend });
    const [fay, admin] = [await person("fay", "operator", ["finance"]), keyed(undefined)];
    const run = await (await calling(stage, { amount: 5 })).run();
    expect(await approve(admin, run)).toMatchObject(refused('the group "Finance"'));
    expect((await detailsOf(run)).pending[0].refusal).toContain("Finance");
    expect((await fay("GET", `/approvals/runs/${run.id}`)).body.pending[0].refusal).toBeUndefined();

    const unknown = (await approve(fay, run)).body;
    expect(unknown.pending[0].reason).toBe("outcome-unknown");
    expect(await approve(admin, unknown)).toMatchObject(refused("Finance"));
    expect([(await reins.decide(unknown, "deny", { seq: unknown.pending[0].seq })).status, stage.paid()]).toEqual([
      "succeeded",
      [5],
    ]);
  });

  test("the requester may not: neither in person, through their key, by their address, nor in a fork", async () => {
    const { name, refund, paid } = await refunding(scenario, { approvers: { notRequester: true } });
    const [ada, bo] = [await person("ada", "admin"), await person("bo", "builder")];
    const adasKey = keyed((await ada("POST", "/keys", { name: "Ada's", role: "builder" })).body.key);
    const start = async (send) =>
      (await send("POST", "/runs", { agent: name, input: '[{"amount":5}]', wait: true })).body;
    const [own, byKey] = [await start(ada), await start(adasKey)];
    const vouched = await refund(5, "1", { user: { id: "u1", email: "Ada@example.com" } });
    const fork = (await bo("POST", `/runs/${byKey.id}/forks`, { keep: 0, wait: true })).body;

    for (const [send, run] of [
      [ada, own],
      [adasKey, own],
      [ada, byKey],
      [adasKey, byKey],
      [ada, vouched],
      [ada, fork],
      [bo, fork],
    ])
      expect(await approve(send, run)).toMatchObject(refused("other than the requester"));
    expect([(await approve(bo, own)).body.status, paid()]).toEqual(["succeeded", [5]]);
  });
});
