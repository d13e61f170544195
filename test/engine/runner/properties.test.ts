import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { FORMAT_IDS } from "../../../lib/core/definitions/providers";
import { foldAll } from "../../../lib/core/run/fold";
import { clientFor } from "../../../lib/engine/models/client";
import { droppedToFit, requestOf } from "../../../lib/engine/prompt/request";
import { startLoopback } from "../../support/loopback";
import { ownServer } from "../../support/own-server";
import { inputs } from "../../support/scenario";
import { answer, call, calls } from "../../support/scripted-model";
import { checkHistory } from "../models/history-rules";
import { PATHS, STREAMS, sendStream } from "../models/wire-formats";

const SEED = Number(process.env.SEED ?? 1);
const AT_ONCE = 6;
/** Reins is killed during every third group of conversations. */
const KILL_EVERY = 3;
const AGENT_TIMEOUT_MS = 150;
const PROTOCOLS = ["command", "native"];

const anyCall = (names) =>
  fc.record({
    id: fc.constantFrom("", "same", "other", "has space"),
    name: fc.constantFrom(...names, "no such"),
    broken: fc.constantFrom(...Array(8).fill(undefined), '{"key":{}}', "null", "[", "7"),
    outcome: fc.constantFrom("ok", "ok", "refused", "dropped", "slow"),
  });

const anyMoves = (anyOne) =>
  fc.array(
    fc.record({
      kind: fc.constantFrom(...Array(7).fill("calls"), "blank", "truncated", "refuses"),
      thinks: fc.boolean(),
      calls: fc.array(anyOne, { minLength: 1, maxLength: 3 }),
    }),
    { minLength: 1, maxLength: 4 },
  );

const TOOLS = ["look", "pay", "pay", "refund", "tag"];
const withInnerMoves = fc
  .tuple(anyCall([...TOOLS, "delegate", "delegate", "delegate"]), anyMoves(anyCall(TOOLS)))
  .map(([one, inner]) => ({ ...one, inner }));

const anyConversation = fc.array(
  fc.record({
    moves: anyMoves(withInnerMoves),
    decisions: fc.array(fc.constantFrom("approve", "approve", "approve", "deny", "deny", "stop"), { minLength: 1 }),
  }),
  { minLength: 1, maxLength: 2 },
);

/**
 * A model that plays each plan's moves, in every format, and a back end that does what each call's input says. Like a
 * real model, it calls an agent again after an error, unless it is told not to.
 */
async function startWorld() {
  const world = { plans: new Map(), effects: [], received: [], refusedHistories: [], onRequest() {} };
  const progress = new Map();

  function nextReply(plan, last) {
    const at = progress.get(plan) ?? { step: 0 };
    progress.set(plan, at);
    const retries = at.delegated && /No answer came|did not finish/.test(last) && !/do not/i.test(last);
    const move = retries ? { kind: "calls", calls: [at.delegated] } : world.plans.get(plan)[at.step++];
    const made = (move?.calls ?? []).map((one, i) => ({ key: `${plan}/${at.step}.${i}`, ...one }));
    at.delegated = !retries && move?.kind === "calls" && made.length === 1 && made[0].name === "delegate" && made[0];
    for (const { key, inner } of made) {
      world.plans.set(key, inner);
      progress.delete(key);
    }
    const inputOf = ({ name, key, outcome }) => JSON.stringify(name === "delegate" ? { key } : { key, outcome });
    return {
      ...move,
      calls: made.map((one) => ({ id: one.id, name: one.name, arguments: one.broken ?? inputOf(one) })),
    };
  }

  const model = await startLoopback(({ url, json, body }, response) => {
    world.onRequest();
    const format = FORMAT_IDS.find((each) => PATHS[each] === url);
    try {
      checkHistory(format, json);
    } catch (error) {
      world.refusedHistories.push([error.message, body]);
    }
    const messages = json.messages ?? json.input;
    const opening = JSON.stringify(messages.findLast((message) => JSON.stringify(message).includes("[Now: ")));
    const { kind, thinks, calls } = nextReply(opening.match(/plan-[\d/.]*\d/)[0], JSON.stringify(messages.at(-1)));
    if (kind === "refuses") return void response.writeHead(400).end("No.");
    const [{ name, arguments: input } = { name: "Finish", arguments: '{"answer":"Done."}' }] = calls;
    const said = body.includes("type Finish =")
      ? { text: `{"command":{"name":"${name}","body":${input}}}` }
      : { text: kind ? "" : "Done.", calls };
    const reply = kind === "blank" ? { text: " " } : { ...said, truncated: kind === "truncated" };
    sendStream(response, STREAMS[format]({ ...reply, thought: thinks ? "Hm." : undefined }));
  });

  const backend = await startLoopback(async ({ url, json: { key, outcome } }, response) => {
    world.onRequest();
    world.received.push({ url, key });
    if (outcome === "refused") return void response.writeHead(422).end();
    world.effects.push({ url, key });
    if (outcome === "dropped") return void response.destroy();
    if (outcome === "slow") await sleep(2 * AGENT_TIMEOUT_MS);
    return { ok: true };
  });
  onTestFinished(() => [model, backend].map(({ stop }) => stop()));
  return Object.assign(world, { model, backend });
}

/** An agent for each format and protocol. Each falls back on a model of another format. */
async function defineAgents({ api }, { model, backend }) {
  const key = { type: "string" };
  const http = (path) => ({ kind: "http", connection: "shop", method: "POST", path });
  const tool = (name, tags, fields) =>
    api("PUT", `/tools/${name}`, {
      description: name,
      tags,
      inputSchema: inputs({ key, outcome: key }),
      action: http(`/${name}`),
      ...fields,
    });
  await api("PUT", "/connections/shop", { kind: "http", baseUrl: backend.url });
  for (const format of FORMAT_IDS)
    await api("PUT", `/models/${format}`, { provider: "vllm", format, baseUrl: `${model.url}/v1`, model: "m" });
  await tool("look", ["shop"], { effect: "read" });
  await tool("pay", ["shop"], { confirm: false });
  await tool("refund", ["shop"], {});
  await tool("tag", ["shop"], { effect: "repeatable", confirm: false });
  await api("PUT", "/agents/inner", { role: "", model: FORMAT_IDS[0], protocol: "native", tags: { any: ["shop"] } });
  const action = { kind: "agent", agent: "inner" };
  await tool("delegate", ["outer"], { action, inputSchema: inputs({ key }), timeoutMs: AGENT_TIMEOUT_MS });

  const agents = [];
  for (const [i, model] of FORMAT_IDS.entries()) {
    for (const protocol of PROTOCOLS) {
      const agent = {
        role: "",
        model,
        fallbackModel: FORMAT_IDS.at(i - 1),
        protocol,
        tags: { any: ["shop", "outer"] },
      };
      agents.push((await api("PUT", `/agents/${model}-${protocol}`, agent)).name);
    }
  }
  return agents;
}

/** Plays and checks that many seeded conversations. Returns the statuses and kinds of approval request that came up. */
async function playConversations(count) {
  const reins = await ownServer({ env: { REINS_LIMITS: "firstRetryMs=10" } });
  const world = await startWorld();
  const agents = await defineAgents(reins, world);
  let restarted = Promise.resolve();
  const seen = new Set();

  /** Sends a request again if a crash cut it off. */
  async function despiteCrashes(method, path, body) {
    const before = restarted;
    await before;
    return reins
      .request(method, path, body)
      .catch((error) => (before === restarted ? Promise.reject(error) : despiteCrashes(method, path, body)));
  }

  async function play(agent, conversation, plan, { moves, decisions }) {
    world.plans.set(plan, moves);
    const start = { agent, input: plan, conversation, idempotencyKey: plan, wait: true };
    const approved = { confirm: 0, "outcome-unknown": 0 };
    let run = (await despiteCrashes("POST", "/runs", start)).body;
    for (let i = 0; run.status === "waiting"; i++) {
      const [{ callId, seq, reason }] = run.pending;
      const decision = decisions[i] ?? "deny";
      if (decision === "approve") approved[reason]++;
      seen.add(reason);
      await (decision === "stop"
        ? despiteCrashes("POST", `/runs/${run.id}/cancel`, {})
        : despiteCrashes("POST", `/runs/${run.id}/decisions`, { callId, seq, decision }));
      run = (await despiteCrashes("POST", "/runs", start)).body;
    }
    expect(["succeeded", "failed", "cancelled"], JSON.stringify(run)).toContain(run.status);
    expect(run.error?.code).not.toBe("internal_error");
    seen.add(run.status);

    const { events } = (await despiteCrashes("GET", `/runs/${run.id}/export`)).body;
    for (const { id, result } of run.steps.flatMap((step) => step.calls)) {
      const own = events.filter(({ callId }) => callId === id);
      expect(own.filter(({ type }) => type === "call-finished")).toEqual([own.at(-1)]);
      if (result.content.includes("Do not have them made again")) seen.add("changes reported");
    }
    const keysOf = (requests, url) =>
      requests.filter((each) => each.url === url && each.key.startsWith(`${plan}/`)).map(({ key }) => key);
    expect(keysOf(world.received, "/refund").length).toBeLessThanOrEqual(
      approved.confirm + approved["outcome-unknown"],
    );
    const changes = [...keysOf(world.effects, "/pay"), ...keysOf(world.effects, "/refund")];
    for (const key of changes)
      expect(changes.filter((other) => other === key).length, key).toBeLessThanOrEqual(1 + approved["outcome-unknown"]);
  }

  const conversations = fc.sample(fc.noBias(anyConversation), { seed: SEED, numRuns: count });
  for (let group = 0; group < count / AT_ONCE; group++) {
    let untilKill = group % KILL_EVERY === 0 ? 10 + group : Infinity;
    world.onRequest = () => {
      if (--untilKill === 0) restarted = reins.restart("SIGKILL");
    };
    const some = conversations.slice(group * AT_ONCE, (group + 1) * AT_ONCE);
    await Promise.all(
      some.map(async (turns, i) => {
        for (const [turn, plan] of turns.entries())
          await play(agents[i % agents.length], `${group}.${i}`, `plan-${group}.${i}.${turn}`, plan);
      }),
    );
  }
  await restarted;
  expect(world.refusedHistories).toEqual([]);
  return [...seen].sort();
}

test("for any replies, faults, decisions and crashes, no change is made unasked or twice", async () => {
  expect(await playConversations(18)).toEqual(expect.arrayContaining(["confirm", "failed", "succeeded"]));
});

test("the same holds for 90 conversations, which reach every status and kind of approval", {
  tags: "slow",
}, async () => {
  expect(await playConversations(90)).toEqual([
    "cancelled",
    "changes reported",
    "confirm",
    "failed",
    "outcome-unknown",
    "succeeded",
  ]);
});

test("at every window size, calls and their results are kept or dropped together", async () => {
  const reins = await ownServer();
  const { run } = await reins.scenario({
    tools: { look: {} },
    backend: () => ({ text: "x".repeat(700) }),
    script: [...[1, 2, 3, 4].map((n) => calls(call("look", { n }), call("look", { n: -n }))), answer("Done.")],
  });
  const { events, snapshot } = await reins.api("GET", `/runs/${(await run()).id}/export`);
  const beforeAnswer = events.findLastIndex(({ type }) => type === "model-replied");
  const context = { snapshot, earlier: [], run: foldAll(events.slice(0, beforeAnswer)) };

  for (const format of FORMAT_IDS) {
    const model = { name: format, provider: "openai-compatible", format, baseUrl: "", model: "m" };
    const client = await clientFor(model);
    const dropped = new Set();
    for (let window = 1; window < 3500; window += 5) {
      const asked = { dropped: droppedToFit(context, window) };
      const request = requestOf(context, asked);
      checkHistory(format, client.bodyOf(model, request));
      dropped.add(asked.dropped?.steps ?? 0);
    }
    expect([...dropped].sort()).toEqual([0, 1, 2, 3]);
  }
});
