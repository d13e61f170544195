import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { asCurl } from "./as-curl";

test("a shell hands cURL the request's text as it is", () => {
  const body = `@it's "$(echo run)" \`echo run\`\n$HOME \\`;
  const command = asCurl({ method: "POST", url: "http://h/?a=1&b='", headers: { "x-a": "$PATH" }, body });
  const printed = execFileSync("sh", ["-c", `curl() { printf '%s\\0' "$@"; }; ${command}`], { encoding: "utf8" });
  expect(printed.split("\0")).toEqual([
    "--globoff",
    "-X",
    "POST",
    "http://h/?a=1&b='",
    "-H",
    "x-a: $PATH",
    "--data-raw",
    body,
    "",
  ]);
});
