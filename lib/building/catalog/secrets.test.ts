import { expect, test } from "vitest";
import { moveStoredLogins } from "./secrets";

test("a login that was stored in an address is moved out of it, and other connections are not rewritten", async () => {
  const entries = ["postgresql://app:2024#Winter@db/shop", "postgresql://db/shop?application_name=a@b"].map(
    (baseUrl, i) => ({ kind: "connection", name: `db${i}`, spec: { kind: "postgres", baseUrl } }),
  );
  const written = [];
  await moveStoredLogins({ list: () => entries, edit: (plan) => written.push(...plan().write) });
  const auth = { type: "basic", username: "app", password: "2024#Winter" };
  expect(written).toEqual([{ ...entries[0], spec: { kind: "postgres", baseUrl: "postgresql://db/shop", auth } }]);
});
