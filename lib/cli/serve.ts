import { LINK_MINUTES, signInLink } from "../auth/sign-in-link";
import { startServer } from "../server/server";
import { readSettings } from "../server/settings";

export async function serve({ open }: { open: boolean }): Promise<void> {
  const settings = readSettings();
  // What Reins writes is for this user alone, even in a folder that others can read.
  process.umask(0o077);
  const { url, vault, stop } = await startServer(settings);
  const link = signInLink(vault, url);
  console.log(`Reins is running at ${url}, with its data in ${settings.dataFolder}`);
  console.log(`Sign in within ${LINK_MINUTES} minutes: ${link}`);

  // The listeners stay, because under npm one Ctrl+C arrives more than once.
  new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve)).then(stop).then(() => process.exit(0));
  if (open && process.stdout.isTTY) {
    const { default: openInBrowser } = await import("open");
    await openInBrowser(link).catch(() => console.log("No browser could be opened here. Open the link yourself."));
  }
}
