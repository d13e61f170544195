import { expect, test } from "vitest";
import { timelineOf, totalOf } from "./timeline";

test("model time, tool time and waiting are told apart, and parallel calls count once", () => {
  const replied = (at, ms, ...ids) => ({
    type: "model-replied",
    at,
    ms,
    model: { name: "m" },
    calls: ids.map((id) => ({ id, command: { name: id } })),
  });
  const spans = timelineOf([
    replied(100, 100, "a", "b"),
    { type: "call-finished", callId: "a", at: 130, ms: 30 },
    { type: "call-finished", callId: "b", at: 150, ms: 50 },
    replied(350, 200, "c"),
    { type: "confirmation-asked", callId: "c", at: 350 },
    { type: "decided", callId: "c", at: 9350, by: "Ada" },
    { type: "call-finished", callId: "c", at: 9360, ms: 10 },
  ]);
  expect(spans.map(({ from }) => from)).toEqual([0, 100, 100, 150, 350, 9350]);
  expect(["model", "tool", "waiting"].map((kind) => totalOf(spans, kind))).toEqual([300, 60, 9000]);
});
