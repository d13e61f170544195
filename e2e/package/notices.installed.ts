import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../fixtures";

const noticesIn = (folder) =>
  readFileSync(join(process.env.REINS_TEST_INSTALLED, "node_modules/reins", folder, "THIRD-PARTY-NOTICES.txt"), "utf8");

test("the installation has the third-party notices of the server and of the pages", () => {
  expect(noticesIn("dist")).toMatch(/^Package: zod /m);
  expect(noticesIn(".next")).toMatch(/^Package: monaco-editor /m);
});
