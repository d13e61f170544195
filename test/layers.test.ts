import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";

/** The folders of lib in the order of the manual's table. Each may import only from those before it. */
const ORDER = readFileSync("docs/architecture.md", "utf8")
  .match(/^\| `lib\/[^|]+/gm)
  .join()
  .match(/lib\/[\w/]+/g);

/** It lists the work for other threads, which load it separately. */
const THREAD_TASKS = "lib/platform/threads/tasks";

const pathsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path.replaceAll("\\", "/")))
    .filter((path) => !path.startsWith("lib/generated"));

const sources = ["lib", "components"].flatMap(pathsIn).filter((path) => /(?<!\.test)\.tsx?$/.test(path));

/** What each module imports, types included. */
const imports = new Map(
  sources
    .map((file) => [
      file.replace(/\.tsx?$/, ""),
      [...readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, to]) =>
        join(dirname(file), to),
      ),
    ])
    .filter(([module]) => module !== THREAD_TASKS),
);

const layerOf = (module) => ORDER.findIndex((folder) => module.startsWith(`${folder}/`));
const inLib = [...imports].filter(([module]) => module.startsWith("lib/"));

const importsWhere = (isWrong) =>
  inLib.flatMap(([module, targets]) =>
    targets.filter((to) => isWrong(module, to)).map((to) => `${module} imports ${to}`),
  );

test("the manual's table covers lib, and each folder imports only from those before it", () => {
  expect(inLib.map(([module]) => module).filter((module) => layerOf(module) < 0)).toEqual([]);
  expect(new Set(inLib.map(([module]) => layerOf(module))).size).toBe(ORDER.length);
  expect(importsWhere((module, to) => layerOf(to) > layerOf(module))).toEqual([]);
});

test("prompts, replies, models and tools never see the database", () => {
  const isStateless = (module) => /^lib\/(platform|engine\/(prompt|replies|models|tools))\//.test(module);
  expect(importsWhere((module, to) => isStateless(module) && /^lib\/(store|generated)\//.test(to))).toEqual([]);
});

test("no modules import one another in a circle", () => {
  const circles = [];
  const visited = new Set();
  function visit(module, path) {
    if (path.includes(module)) circles.push([...path.slice(path.indexOf(module)), module].join(" → "));
    if (visited.has(module)) return;
    visited.add(module);
    for (const to of imports.get(module) ?? []) visit(to, [...path, module]);
  }
  for (const module of imports.keys()) visit(module, []);
  expect(circles).toEqual([]);
});
