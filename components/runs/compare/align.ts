import { diffArrays } from "diff";
import { sameJson } from "@/lib/core/json/json";
import type { Call, RunState, Step } from "@/lib/core/run/run-state";

/**
 * A step number from each run, counted from 1, and how the steps differ. A number is missing if that run has no
 * matching step.
 */
export type Pair = { a?: number; b?: number; difference?: string };

const shapeOf = ({ calls, problem }: Step) =>
  problem ? "/unusable" : calls.map(({ command }) => command.name).join("/");

/** Tool searches are compared by the tools found. Their text holds tool definitions, which the comparison ignores. */
const resultOf = ({ found, result }: Call) => found?.toSorted() ?? result;

/** Thoughts and timings always differ, so they do not count. */
function differenceOf(a: Step, b: Step): string | undefined {
  const differ = (of: (step: Step) => unknown) => !sameJson(of(a), of(b));
  if (differ(shapeOf)) return "Different command";
  if (differ(({ calls }) => calls.map((call) => [call.command.body, call.edited]))) return "Different input";
  if (differ(({ calls }) => calls.map(resultOf))) return "Different result";
  return differ(({ answer }) => answer) ? "Different answer" : undefined;
}

/** Lines two runs up by the tools that they call, so that one extra step does not make all later ones differ. */
export function align(a: RunState, b: RunState): Pair[] {
  const pairs: Pair[] = [
    { a: 0, b: 0, difference: a.started.input === b.started.input ? undefined : "Different message" },
  ];
  let [left, right] = [0, 0];
  function take(fromLeft: number, fromRight: number) {
    for (let i = 0; i < Math.max(fromLeft, fromRight); i++) {
      const pair = { a: i < fromLeft ? ++left : undefined, b: i < fromRight ? ++right : undefined };
      const [first, second] = [pair.a && a.steps[pair.a - 1], pair.b && b.steps[pair.b - 1]];
      pairs.push({ ...pair, difference: first && second ? differenceOf(first, second) : "Only in one run" });
    }
  }

  // When one run has different steps in the same place, they are shown side by side.
  let apart = { left: 0, right: 0 };
  for (const { added, removed, count } of diffArrays(a.steps.map(shapeOf), b.steps.map(shapeOf))) {
    if (removed) apart.left += count;
    else if (added) apart.right += count;
    else {
      take(apart.left, apart.right);
      take(count, count);
      apart = { left: 0, right: 0 };
    }
  }
  take(apart.left, apart.right);
  return pairs;
}
