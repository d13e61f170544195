// npm runs this before it packs, and after it has installed a clone's packages, as it does for an install from git.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildPages, buildServer, install, ROOT } from "./steps.js";

if (!existsSync(join(ROOT, "node_modules/esbuild"))) await install();
await buildServer();
await buildPages();
