import { expect, test } from "vitest";
import { explainMatch } from "./tag-filter";

test.each([
  [{}, "empty-filter"],
  [{ none: ["x"] }, "empty-filter"],
  [{ any: ["x", "TEAMS"] }, "matched"],
  [{ any: ["x"] }, "lacks-any"],
  [{ all: ["teams", "école"] }, "matched"],
  [{ any: ["teams"], all: ["x"] }, "lacks-all"],
  [{ any: ["teams"], none: ["ÉCOLE"] }, "excluded"],
])("%j on the tags Teams and École is %s", (filter, reason) => {
  expect(explainMatch(filter, ["Teams", "École"]).reason).toBe(reason);
});
