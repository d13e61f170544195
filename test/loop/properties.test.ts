import fc from "fast-check";
import { expect, test } from "vitest";
import { fold, foldAll, initialState } from "../../lib/core/fold";
import { parseJson, stringifyJson } from "../../lib/core/json";
import { next } from "../../lib/core/next";
import { FORMAT_IDS } from "../../lib/core/providers";
import { pendingOf } from "../../lib/core/run-state";
import { clientFor } from "../../lib/models/formats";
import { readReply } from "../../lib/prompt/read-reply";
import { droppedToFit, requestOf } from "../../lib/prompt/request";
import { decisionEvent } from "../../lib/runner/decide";
import { questionAbout } from "../../lib/runner/question";
import { checkHistory } from "../models/history-rules";

const SEED = Number(process.env.SEED ?? 1);
const MODELS = FORMAT_IDS.map((format) => ({
  name: format,
  provider: "openai-compatible",
  format,
  baseUrl: "",
  model: "m",
}));
const CLIENTS = await Promise.all(MODELS.map(clientFor));
const REPLAYS = {
  "chat-completions": { fields: { reasoning_content: "Hm." } },
  responses: [{ reasoning: "", signed: { type: "reasoning", summary: [], encrypted_content: "e" } }, { call: true }],
  messages: [{ reasoning: "", signed: { type: "thinking", thinking: "Hm.", signature: "s" } }, { call: true }],
};

const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
const tool = (name, effect, confirm) => ({
  name,
  description: "",
  inputSchema,
  action: { kind: "fixed" },
  effect,
  confirm,
});
const tools = [
  tool("look", "read"),
  tool("pay", "change", false),
  tool("退款", "change"),
  tool("tag", "repeatable", false),
];
const SNAPSHOTS = ["command", "native"].map((protocol) => ({ protocol, system: "", tools }));

const anyCall = fc.record({
  id: fc.constantFrom(undefined, "same", "other", "has space"),
  name: fc.constantFrom(...tools.map(({ name }) => name), "no such", ""),
  arguments: fc.constantFrom("{}", '{"n":1}', '{"n":9007199254740993}', '{"n":"x"}', "", "null", "[", "7"),
});

/** What the world does at each turn of the loop. Each turn uses the fields that apply to it. */
const anyTurn = fc.record({
  model: fc.constantFrom("calls", "calls", "calls", "calls", "answer", "blank", "truncated", "busy", "refuses"),
  writer: fc.constantFrom(...MODELS),
  signs: fc.boolean(),
  calls: fc.array(anyCall, { minLength: 1, maxLength: 3 }),
  outcomes: fc.array(fc.constantFrom("ok", "ok", "error", "unanswered"), { minLength: 3, maxLength: 3 }),
  decision: fc.constantFrom("approve", "approve", "edit", "deny"),
  upset: fc.constantFrom(...Array(24).fill("none"), "crash", "crash", "crash", "crash", "stop", "restore"),
  window: fc.integer({ min: 1, max: 1500 }),
});

const anyConversation = fc.array(
  fc.record({ snapshot: fc.constantFrom(...SNAPSHOTS), turns: fc.array(anyTurn, { minLength: 30, maxLength: 30 }) }),
  { minLength: 1, maxLength: 3 },
);

function replyOf({ protocol }, { model, calls, writer, signs }) {
  const reply = {
    text: "",
    calls: [],
    truncated: model === "truncated",
    replay: signs ? REPLAYS[writer.format] : undefined,
  };
  if (model === "blank") return { ...reply, text: " " };
  if (protocol === "native") return model === "answer" ? { ...reply, text: "Done." } : { ...reply, calls };
  const { name, arguments: body } = model === "answer" ? { name: "Finish", arguments: '{"answer":"Done."}' } : calls[0];
  return { ...reply, text: `{"command":{"name":"${name}","body":${body}}}` };
}

/** Plays the runner's part around the real rules. A crash loses whatever the runner would not have waited to commit. */
function simulate({ snapshot, turns }, earlier) {
  const limits = { maxSteps: 8 };
  const log = [{ type: "started", input: "Go.", timeZone: "UTC", limits, hasFallback: true, at: 0 }];
  let state = initialState(log[0]);
  let committed = 1;
  const sent = [];
  const stored = () => foldAll(parseJson(stringifyJson(log)));
  function append(event, commit = false) {
    log.push({ ...event, at: log.length });
    state = fold(state, log.at(-1));
    if (commit) committed = log.length;
  }

  function askModel(turn, fallback) {
    const situation = { snapshot, earlier, run: state };
    for (const dropped of [undefined, droppedToFit(situation, turn.window)]) {
      for (const [i, model] of MODELS.entries())
        checkHistory(model.format, CLIENTS[i].bodyOf(model, requestOf(situation, { dropped })));
    }
    const asked = { model: turn.writer, fallback: fallback || undefined, ms: 1 };
    if (turn.model === "busy" || turn.model === "refuses")
      return append({
        type: "model-failed",
        ...asked,
        error: { code: "e", message: "" },
        retryable: turn.model === "busy",
      });
    const reply = replyOf(snapshot, turn);
    append({ type: "model-replied", ...asked, reply, ...readReply(snapshot, reply) });
  }

  const ask = (call, reason) =>
    append({
      type: "confirmation-asked",
      callId: call.id,
      question: questionAbout({ withId() {} }, snapshot, call, reason, "?"),
    });

  function makeCalls(calls, { outcomes, upset }) {
    for (const call of calls) append({ type: "call-started", callId: call.id }, call.effect !== "read");
    sent.push(...calls);
    for (const [i, call] of calls.slice(upset === "none" ? 0 : 1).entries()) {
      const result = { isError: outcomes[i] !== "ok", content: "x".repeat(700) };
      if (outcomes[i] === "unanswered" && call.effect === "change") ask(call, "outcome-unknown");
      else append({ type: "call-finished", callId: call.id, result }, call.effect !== "read");
    }
  }

  function decide({ decision }) {
    const { callId, reason } = pendingOf(state).at(-1);
    const body = decision === "edit" && reason === "confirm" ? { n: 2 } : undefined;
    append(decisionEvent(state, callId, { decision: decision === "deny" ? "deny" : "approve", body, by: "me" }), true);
  }

  for (let i = 0; !state.ended; i++) {
    expect(i, "the run is stuck").toBeLessThan(1000);
    const turn = turns[i] ?? { ...turns[0], outcomes: ["ok", "ok", "ok"], upset: "none" };
    const step = next(state);
    if (step.do === "record") append(step.event);
    else if (step.do === "ask-model") askModel(turn, step.fallback);
    else if (step.do === "ask-person") ask(step.call, step.reason);
    else if (step.do === "call") makeCalls(step.calls, turn);
    else decide(turn);

    if (turn.upset === "crash") {
      log.length = committed;
      state = stored();
    } else if (turn.upset !== "none" && !state.ended) {
      append({ type: "stop-requested", restored: turn.upset === "restore" }, true);
    }
  }
  expect(stored()).toEqual(state);
  return { state, log, sent };
}

test("for any replies, faults, decisions and crashes: one result per call, valid histories, no change unasked", () => {
  const seen = new Set();
  const property = fc.property(anyConversation, (conversation) => {
    const earlier = [];
    for (const run of conversation) {
      const { state, log, sent } = simulate(run, earlier);
      earlier.push(state);
      const calls = state.steps.flatMap((step) => step.calls);
      for (const call of calls) {
        const events = log.filter(({ callId }) => callId === call.id);
        expect(events.filter(({ type }) => type === "call-finished")).toEqual([events.at(-1)]);
        const approvals = events.filter(({ decision }) => decision === "approve").length;
        const allowed = call.rejection ? 0 : call.effect === "change" ? approvals + (call.question ? 0 : 1) : Infinity;
        expect(sent.filter(({ id }) => id === call.id).length).toBeLessThanOrEqual(allowed);
        seen.add(call.asked?.reason);
      }
      for (const { id } of sent.filter(({ effect }) => effect !== "read"))
        expect(calls.map((call) => call.id)).toContain(id);
      seen.add(state.ended.status);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 400 });
  expect([...seen]).toEqual(expect.arrayContaining(["succeeded", "failed", "cancelled", "confirm", "outcome-unknown"]));
});

test("at every window size, calls and their results are kept or dropped together", () => {
  const turn = { model: "calls", writer: MODELS[0], outcomes: ["ok", "ok"], upset: "none", window: 1 };
  const turns = [1, 2, 3, 4].map((n) => ({ ...turn, calls: Array(2).fill({ name: "look", arguments: `{"n":${n}}` }) }));
  const snapshot = SNAPSHOTS[1];
  const { state } = simulate({ snapshot, turns: turns.flatMap((turn) => [turn, turn]) }, []);
  const situation = { snapshot, earlier: [], run: { ...state, steps: state.steps.slice(0, 4) } };
  const counts = new Set();
  for (let window = 1; window < 3500; window++) {
    const dropped = droppedToFit(situation, window);
    const body = CLIENTS[0].bodyOf(MODELS[0], requestOf(situation, { dropped }));
    checkHistory("chat-completions", body);
    expect(body.messages).toHaveLength(2 + 3 * (4 - (dropped?.steps ?? 0)));
    counts.add(body.messages.length);
  }
  expect(counts.size).toBe(4);
});
