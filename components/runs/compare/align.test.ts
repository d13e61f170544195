import fc from "fast-check";
import { expect, test } from "vitest";
import { align } from "./align";

/** Each letter is a step that calls the tool of that name. A capital has another input. */
const run = (letters) => ({
  started: { input: "Go." },
  steps: [...letters].map((letter) => ({ calls: [{ command: { name: letter.toLowerCase(), body: letter } }] })),
});

test("an extra step does not make the later ones differ", () => {
  expect(align(run("abcd"), run("axbCe")).map(({ a, b, difference }) => [a, b, difference])).toEqual([
    [0, 0, undefined],
    [1, 1, undefined],
    [undefined, 2, "Only in one run"],
    [2, 3, undefined],
    [3, 4, "Different input"],
    [4, 5, "Different command"],
  ]);
});

test("every step of both runs appears once, in order", () => {
  const letters = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 12 });
  fc.assert(
    fc.property(letters, letters, (first, second) => {
      const pairs = align(run(first), run(second));
      expect(pairs.flatMap(({ a }) => a ?? [])).toEqual([...Array(first.length + 1).keys()]);
      expect(pairs.flatMap(({ b }) => b ?? [])).toEqual([...Array(second.length + 1).keys()]);
    }),
    { seed: 3 },
  );
});

test("two searches differ in the tools that they found, and not in how those were described", () => {
  const search = (found, content) => ({
    ...run(""),
    steps: [{ calls: [{ command: { name: "SearchTools", body: {} }, found, result: { content } }] }],
  });
  const origin = search(["a", "b"], "Old.");
  expect(align(origin, search(["b", "a"], "New."))[1].difference).toBeUndefined();
  expect(align(origin, search(["a", "c"], "New."))[1].difference).toBe("Different result");
});
