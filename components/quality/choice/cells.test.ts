import fc from "fast-check";
import { expect, test } from "vitest";
import { isWrong, layoutOf } from "./cells";

test("every mistake is either drawn or listed, however many tools there are", () => {
  const tool = fc.option(fc.nat(40).map(String));
  const pairs = fc.uniqueArray(fc.tuple(tool, tool), { selector: String, maxLength: 60, size: "max" });
  fc.assert(
    fc.property(pairs, (picks) => {
      const cells = picks.map(([expected, picked]) => ({ expected, picked, results: [{}] }));
      const { tools, listed } = layoutOf(cells);
      expect(tools.length).toBeLessThanOrEqual(10);
      for (const cell of cells.filter(isWrong))
        expect(listed.includes(cell)).toBe(!(tools.includes(cell.expected) && tools.includes(cell.picked)));
    }),
    { seed: 3 },
  );
});
