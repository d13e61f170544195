import { expect, test } from "vitest";
import { addTool, filterChanged } from "./gestures";

test("a tool comes in alone even where the agent is named like another tool's tag", () => {
  const tools = [
    { name: "find", tags: [] },
    { name: "refund", tags: ["Support"] },
  ];
  expect(addTool("support", {}, tools[0], tools)).toMatchObject({
    agent: { tags: { any: ["support_2"] } },
    retag: [{ tags: ["support_2"] }],
  });
});

test("undoing one tag leaves what was changed elsewhere", () => {
  expect(filterChanged({ any: ["A", "B"], none: ["Danger"] }, { any: ["A", "B"] }, { any: ["A"] })).toEqual({
    any: ["A"],
    none: ["Danger"],
  });
});
