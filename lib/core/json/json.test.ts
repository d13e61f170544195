import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "./json";

test("any JSON beside a large integer is written back as it was read", () => {
  const property = fc.property(fc.json({ maxDepth: 3 }), fc.bigInt(), (json, integer) => {
    const text = `[${integer},12345678901234567890,${json}]`;
    expect(stringifyJson(parseJson(text))).toBe(text);
  });
  const examples = ['{"isLosslessNumber":true}', '{"__proto__":{"a":1}}', '"\\ud800 1234567890123456789"'];
  fc.assert(property, { seed: 1, numRuns: 500, examples: examples.map((json) => [json, 1n]) });
});
