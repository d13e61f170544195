import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "./steps.js";

const dist = join(ROOT, "dist");
const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

rmSync(dist, { recursive: true, force: true });
await build({
  absWorkingDir: ROOT,
  entryPoints: {
    reins: "lib/cli/reins.ts",
    thread: "lib/threads/thread.ts",
    "print-routes": "lib/api/print-routes.ts",
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Everything but `dependencies` is bundled: a few large files load much faster than thousands of small ones.
  external: Object.keys(dependencies),
  // json-schema-to-typescript loads Prettier even with formatting off. Any small module can stand in for it.
  alias: { prettier: "node:os" },
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});
chmodSync(join(dist, "reins.js"), 0o755);

const printRoutes = join(dist, "print-routes.js");
writeFileSync(join(ROOT, "lib/generated/routes.json"), execFileSync(process.execPath, [printRoutes]));
rmSync(printRoutes);
