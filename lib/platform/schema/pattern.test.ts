import { expect, test } from "vitest";
import { isUnderstood, patternOf } from "./pattern";

const { raw } = String;

test.each([
  [raw`\A\d+\z`, "12", "A12z"],
  [raw`\A[a-z]+\Z`, "ab\n", "ab\nc"],
  [raw`^[[:alpha:]-_\@]+\-[^[:space:]]$`, "é-_@-x", "a- "],
  [raw`^\pL\x{20AC}\Q1.0\E$`, "é€1.0", "é€1x0"],
  [raw`^\\A\_[\w-.]\[:a:]$`, raw`\A_-[:a:]`, "_-a"],
  ["^[^]$", "\n", "ab"],
])("%s takes %j and not %j", (pattern, valid, invalid) => {
  expect([isUnderstood(pattern), patternOf(pattern).test(valid), patternOf(pattern).test(invalid)]).toEqual([
    true,
    true,
    false,
  ]);
});

test.each([raw`^\h+$`, "(?i)abc", "[a-z&&[^b]]", "[[:^alpha:]]", "[]a]", "/^a+$/i", raw`\p{Alnum}`, "a++"])(
  "%s is not understood",
  (pattern) => expect(isUnderstood(pattern)).toBe(false),
);
