import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packagesInBundle, writeNotices } from "./notices.js";
import { ROOT } from "./steps.js";

const dist = join(ROOT, "dist");
const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

const bundle = (entryPoints) =>
  build({
    absWorkingDir: ROOT,
    entryPoints,
    outdir: dist,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // Everything but `dependencies` is bundled: a few large files load much faster than thousands of small ones.
    external: Object.keys(dependencies),
    // json-schema-to-typescript loads Prettier even with formatting off, so a built-in module replaces it.
    alias: { prettier: "node:os" },
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    metafile: true,
    logLevel: "warning",
  });

// The API client of the pages and of the command line imports the table of routes, so that is generated first.
await bundle({ "print-routes": "lib/api/print-routes.ts" });
writeFileSync(join(ROOT, "lib/generated/routes.json"), execFileSync(process.execPath, [join(dist, "print-routes.js")]));

rmSync(dist, { recursive: true });
const { metafile } = await bundle({ reins: "lib/cli/reins.ts", thread: "lib/platform/threads/thread.ts" });
chmodSync(join(dist, "reins.js"), 0o755);
writeNotices(dist, "The server of Reins contains code from these packages.", packagesInBundle(metafile));
