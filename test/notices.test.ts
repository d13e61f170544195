import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagesInPages, writeNotices } from "../scripts/notices.js";

const read = (...path) => readFileSync(join(...path), "utf8");

function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "reins-notices-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

function noticesOf(folders) {
  const target = scratch();
  writeNotices(target, "", folders);
  return read(target, "THIRD-PARTY-NOTICES.txt");
}

const noticeOf = (manifest, files) =>
  noticesOf([scratch({ "package.json": JSON.stringify({ name: "pad", version: "1.0.0", ...manifest }), ...files })]);

test("every package whose code is in dist has a notice there", () => {
  // esbuild starts each module with a comment that names its file.
  const comment = /^\/\/ (.*node_modules\/(?:@[^/]+\/)?[^/]+)\//gm;
  const bundles = readdirSync("dist").filter((name) => name.endsWith(".js"));
  const folders = new Set(bundles.flatMap((name) => [...read("dist", name).matchAll(comment)].map(([, path]) => path)));
  const packages = [...folders].map((folder) => JSON.parse(read(folder, "package.json")));
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  expect(packages.map(({ name }) => name)).toContain("zod");
  expect(packages.filter(({ name, version }) => !notices.includes(`Package: ${name} ${version}\n`))).toEqual([]);
});

test("the pages' notices cover the fonts, Monaco, indirect dependencies and what Next embeds", async () => {
  const notices = noticesOf(await packagesInPages());
  const files = [
    "@fontsource-variable/inter/LICENSE",
    "@fontsource-variable/jetbrains-mono/LICENSE",
    "monaco-editor/LICENSE",
    "monaco-editor/ThirdPartyNotices.txt",
    "next/dist/compiled/ua-parser-js/LICENSE",
  ];
  expect(files.filter((file) => !notices.includes(read("node_modules", file).trim()))).toEqual([]);
  const names = [...notices.matchAll(/^Package: (\S+)/gm)].map(([, name]) => name);
  expect(names).toEqual(expect.arrayContaining(["dompurify", "micromark", "react-is", "tailwindcss"]));
  expect(names).not.toContain("vitest");
});

test("a notice quotes the licence and notice files, and no code", () => {
  const files = {
    "LICENCE.md": "Own terms",
    NOTICE: "Credits",
    "vendor/COPYING": "Other terms",
    "license.js": "run()",
  };
  const notice = noticeOf({ license: "Apache-2.0" }, files);
  expect(notice).toMatch(/pad 1\.0\.0\nLicence: Apache-2\.0\n.*Own terms.*Credits.*Other terms/s);
  expect(notice).not.toMatch(/run\(\)|no licence file/);
});

test("a package without a licence file is marked, with what it says elsewhere", () => {
  const readme = "# pad\n\n## License\n\nCopyright Pat\n\n## Usage\n\npad()";
  expect(noticeOf({ license: "MIT" }, { "README.md": readme })).toMatch(/no licence file.*says:\n\nCopyright Pat\n$/);
  expect(noticeOf({}, { NOTICE: "Credits" })).toMatch(/Licence: not declared.*no licence file\.\n/s);
});
