import { expect, test } from "vitest";
import { Vault } from "../store/vault";
import { isValidToken, signInLink } from "./sign-in-link";

test("a link lasts 30 minutes, and only where it was made", () => {
  const vault = new Vault("one key");
  const token = new URL(signInLink(vault, "http://localhost", 0)).searchParams.get("token");
  expect([29, 31].map((minutes) => isValidToken(vault, token, minutes * 60_000))).toEqual([true, false]);
  expect(isValidToken(new Vault("another key"), token, 0)).toBe(false);
});
