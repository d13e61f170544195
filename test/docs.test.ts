import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { scripts } from "../package.json";

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, part]) => part);

/** As GitHub makes it. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/<.*?>|&.*?;|[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

function read(page) {
  const html = renderToStaticMarkup(
    createElement(Markdown, { remarkPlugins: [remarkGfm] }, readFileSync(page, "utf8")),
  );
  const targetOf = (link) => (link.startsWith("#") ? page + link : join(dirname(page), link));
  return {
    anchors: found(html, /<h\d>(.*?)<\/h\d>/g).map(anchorOf),
    targets: found(html, /<(?:a href|img src)="(?!\w+:)(.*?)"/g).map(targetOf),
    code: found(html, /<code.*?>(.*?)<\/code>/gs).join("\n"),
  };
}

const chapters = filesIn("docs").filter((file) => file.endsWith(".md"));
const pages = Object.fromEntries(["README.md", "CHANGELOG.md", ...chapters].map((page) => [page, read(page)]));

function leadsSomewhere(target) {
  const [file, anchor] = target.split("#");
  return anchor ? pages[file]?.anchors.includes(anchor) : existsSync(file);
}

/** Test runners take the start of a file's name. */
const startsAPath = (path) =>
  existsSync(dirname(path)) && readdirSync(dirname(path)).some((name) => name.startsWith(basename(path)));

test.each(Object.entries(pages))("%s names only pages, anchors, files and scripts that exist", (_, page) => {
  const paths = found(
    page.code,
    /(?<=^|\s)((?:\.ci|app|components|docs|e2e|examples|lib|prisma|scripts|test)\/[\w./-]+)/g,
  );
  expect([
    ...page.targets.filter((target) => !leadsSomewhere(target)),
    ...paths.filter((path) => !startsAPath(path)),
    ...found(page.code, /npm run ([\w:]+)/g).filter((script) => !(script in scripts)),
  ]).toEqual([]);
});

test("the README lists every page, and every picture is shown", () => {
  expect(pages["README.md"].targets).toEqual(expect.arrayContaining(chapters));
  const targets = Object.values(pages).flatMap((page) => page.targets);
  expect(filesIn("docs/images").filter((picture) => !targets.includes(picture))).toEqual([]);
});
