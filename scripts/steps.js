// Set-up steps shared by `npm start`, `npm test` and `npm run build`.
// This file loads before packages are installed, so it must not import any at the top.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { schemaFor } from "./schemas.js";

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

const QUIET = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };

/** Runs a command in the project's root, and ends this process if it fails. */
export function run(command, args, env = {}) {
  const { status } = spawnSync(command, args, {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...process.env, ...QUIET, ...env },
    shell: process.platform === "win32" && command === "npm",
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs a package's command with this Node. */
export function runPackage(file, args, env) {
  run(process.execPath, [join(ROOT, "node_modules", file), ...args], env);
}

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name !== "generated" && !name.includes(".test."));
  return names.sort().flatMap((name) => filesUnder(join(path, name)));
}

/** Does the work unless the hash of the inputs equals the one saved in `stamp` after the last time. */
async function whenChanged(inputs, stamp, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesUnder(join(ROOT, input))))
    hash.update(file.slice(ROOT.length)).update(readFileSync(file));
  const digest = hash.digest("hex");
  const path = join(ROOT, stamp);
  if (existsSync(path) && readFileSync(path, "utf8") === digest) return;
  await work();
  writeFileSync(path, digest);
}

export function install() {
  return whenChanged(["package-lock.json"], "node_modules/.reins-stamp", () => {
    console.log("Installing packages…");
    // No package needs its install script, and Prisma's would download an engine that Reins does not use.
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  });
}

export function buildServer() {
  const inputs = ["package-lock.json", "lib", "prisma", "scripts/bundle-server.js", "scripts/notices.js"];
  return whenChanged(inputs, "dist/.stamp", async () => {
    console.log("Building the server…");
    // Generating needs no engine, but Prisma would download one unless this names a file.
    const generate = (schema) =>
      runPackage("prisma/build/index.js", ["generate", "--no-hints", "--schema", schema], {
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      });
    const [schema, derived] = ["prisma/schema.prisma", "lib/generated/postgresql.prisma"].map((path) =>
      join(ROOT, path),
    );
    generate(schema);
    writeFileSync(derived, schemaFor("postgresql", readFileSync(schema, "utf8")));
    generate(derived);
    await import("./bundle-server.js");
  });
}

export function buildPages() {
  const inputs = [
    "package-lock.json",
    "next.config.js",
    "app",
    "components",
    "lib/core",
    "lib/api/client.ts",
    "lib/generated/routes.json",
    "scripts/notices.js",
  ];
  return whenChanged(inputs, ".next/.stamp", async () => {
    console.log("Building the pages…");
    runPackage("next/dist/bin/next", ["build"], { NODE_ENV: "production" });
    const { packagesInPages, writeNotices } = await import("./notices.js");
    const introduction = "The pages of Reins are built from these packages. Some contribute no code to the result.";
    writeNotices(join(ROOT, ".next"), introduction, await packagesInPages());
  });
}

export async function build() {
  await install();
  await buildServer();
  await buildPages();
}
