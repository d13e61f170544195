import { expect, test } from "vitest";
import { resultsOf } from "./results";

const evaluation = (createdAt, problems, snapshot = "a") => ({
  createdAt,
  variants: [{ label: "Draft", snapshot }],
  cases: Object.keys(problems).map((name) => ({ name })),
  outcomes: Object.values(problems).map((problems, index) => ({ case: index, variant: 0, problems })),
});
const tests = ["one", "two"].map((name) => ({ name, updatedAt: "1" }));
const problemsIn = (results) => Object.fromEntries([...results].map(([name, [[{ problems }]]]) => [name, problems]));
const suite = evaluation("2", { one: ["old"], two: ["wrong"], deleted: [] });

test("running one test leaves the rest of a failing suite failing", () => {
  expect(problemsIn(resultsOf(tests, [evaluation("3", { one: [] }), suite]))).toEqual({ one: [], two: ["wrong"] });
});

test("results of another draft, or of a test that was edited since, do not count", () => {
  expect(problemsIn(resultsOf(tests, [evaluation("3", { one: [] }, "b"), suite]))).toEqual({ one: [] });
  expect(problemsIn(resultsOf([tests[0], { name: "two", updatedAt: "3" }], [suite]))).toEqual({ one: ["old"] });
});
