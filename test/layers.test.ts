import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** It names the work for other threads, which load it apart. */
const EXEMPT = join("threads", "tasks.ts");

const rows = readFileSync("docs/architecture.md", "utf8").match(/^\| `lib\/[^|]+/gm);
const ORDER = rows.join().match(/(?<=`lib\/)\w+/g);

const sources = readdirSync("lib", { recursive: true }).filter((file) => /^(?!generated).*(?<!\.test)\.ts$/.test(file));
const folderOf = (file) => file.split(sep)[0];

test("every folder of lib is in the manual's table, and imports only from those before it", () => {
  expect(ORDER.toSorted()).toEqual([...new Set(sources.map(folderOf))].sort());
  const backwards = sources
    .filter((file) => file !== EXEMPT)
    .flatMap((file) =>
      [...readFileSync(join("lib", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
        .map(([, path]) => join(dirname(file), path))
        .filter((target) => ORDER.indexOf(folderOf(target)) > ORDER.indexOf(folderOf(file)))
        .map((target) => `${file} imports ${target}`),
    );
  expect(backwards).toEqual([]);
});
