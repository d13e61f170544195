import { LINK_MINUTES, signInLink } from "../../access/sign-in-link";
import { invalid } from "../../core/errors";
import { startServer } from "../../server/server";
import { readSettings, type Settings } from "../../server/settings";

async function runUntilSignalled(settings: Settings, kind: "server" | "worker") {
  // Only this user may read the files that Reins writes, even in a folder that others can read.
  process.umask(0o077);
  const { stop, ...server } = await startServer(settings, kind);
  // The listeners are never removed, because under npm one Ctrl+C arrives more than once.
  new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve)).then(stop).then(() => process.exit(0));
  return server;
}

export async function serve({ open }: { open: boolean }): Promise<void> {
  const settings = readSettings();
  const { dataFolder, databaseUrl } = settings;
  const { address, vault } = await runUntilSignalled(settings, "server");
  const link = signInLink(vault, address.publicUrl);
  console.log(`Reins is running at ${address.publicUrl}, with its data in ${databaseUrl ? "PostgreSQL" : dataFolder}`);
  console.log(`Sign in within ${LINK_MINUTES} minutes: ${link}`);
  if (open && process.stdout.isTTY) {
    const { default: openInBrowser } = await import("open");
    await openInBrowser(link).catch(() => console.log("No browser could be opened here. Open the link yourself."));
  }
}

export async function worker(): Promise<void> {
  const settings = readSettings();
  if (!settings.databaseUrl)
    throw invalid("A worker needs PostgreSQL: set REINS_DATABASE_URL. On SQLite, `reins serve` does all the work.");
  const { address } = await runUntilSignalled(settings, "worker");
  console.log(`A worker is running at ${address.localUrl}, taking up to ${settings.concurrency} runs at once`);
}
