import { afterEach, expect, test, vi } from "vitest";
import { LIMITS } from "../core/limits";
import { readSettings } from "./settings";

const defaults = { ...LIMITS };
afterEach(() => void Object.assign(LIMITS, defaults));

function limitsWith(setting) {
  vi.stubEnv("REINS_LIMITS", setting);
  readSettings();
  return LIMITS;
}

test("the limits that can be set have their documented defaults", () => {
  expect(limitsWith("")).toMatchObject({ queuedRuns: 10_000, trimMs: 5000, firstRetryMs: 500, drainMs: 5000 });
});

test("REINS_LIMITS changes the limits that it names, and no others", () => {
  expect(limitsWith("queuedRuns=7, drainMs=100")).toEqual({ ...defaults, queuedRuns: 7, drainMs: 100 });
});

test.each(["steps=5", "trimMs", "trimMs=0", "trimMs=1.5", "trimMs=1=2", "trimMs=9999999999", "trimMs=1,"])(
  "REINS_LIMITS=%s is refused, and the error lists the names",
  (setting) => {
    expect(() => limitsWith(setting)).toThrow(/^REINS_LIMITS: .*queuedRuns, trimMs/);
    expect(LIMITS).toEqual(defaults);
  },
);
