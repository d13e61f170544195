import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "./steps.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ELSEWHERE = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

const succeeds = (command, ...args) =>
  spawnSync(command, args, {
    stdio: "inherit",
    timeout: 300_000,
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  }).status === 0;

export function installedBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return [process.env.REINS_TEST_BROWSER ?? "", ...onPath, ...ELSEWHERE].find((path) => existsSync(path));
}

async function playwrightBrowser() {
  const path = (await import("@playwright/test")).chromium.executablePath();
  const install = () =>
    succeeds(process.execPath, join(ROOT, "node_modules/@playwright/test/cli.js"), "install", "chromium");
  return existsSync(path) || install() ? path : undefined;
}

function debianBrowser() {
  const canInstall = process.getuid?.() === 0 && existsSync("/usr/bin/apt-get");
  return canInstall && succeeds("apt-get", "update", "-qq") && succeeds("apt-get", "install", "-y", "-qq", "chromium")
    ? installedBrowser()
    : undefined;
}

export async function findBrowser() {
  const browser = installedBrowser() ?? (await playwrightBrowser()) ?? debianBrowser();
  if (browser) return browser;
  console.error(
    "The browser tests need Chromium or Chrome. Install it with:\n\n  npx playwright install --with-deps chromium\n",
  );
  process.exit(1);
}
