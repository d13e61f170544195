import type { Command } from "commander";

/** The commands that work on the data itself, and so need the server's settings. */
export function addServerCommands(program: Command): void {
  program
    .command("serve")
    .description("start the web app, the API and the runner")
    .option("--no-open", "do not open the sign-in link in a browser")
    .action(async (options) => (await import("./serve")).serve(options));

  program
    .command("worker")
    .description("start a process that only runs agents; needs PostgreSQL")
    .addHelpText("after", "\nSet REINS_DATABASE_URL and REINS_SECRET as the servers have them.")
    .action(async () => (await import("./serve")).worker());

  program
    .command("link")
    .description("print a link that signs the owner in to the running server")
    .action(async () => (await import("./link")).link());

  program
    .command("backup")
    .description("write all data to one file, while the server runs or not")
    .argument("[file]", "by default reins-backup-TIME.tar.gz in the current folder")
    .option("--no-key", "leave out the encryption key, which a restore then needs from you")
    .action(async (file, options) => (await import("./maintenance")).backup(file, options));

  program
    .command("restore")
    .description("replace the data of a stopped server with a backup's")
    .argument("<file>")
    .action(async (file) => (await import("./maintenance")).restore(file));

  program
    .command("move")
    .description("move a stopped server's SQLite data into the empty database in REINS_DATABASE_URL")
    .action(async () => (await import("./maintenance")).move());

  program
    .command("cancel-runs")
    .description("cancel unfinished runs and end sessions, after PostgreSQL was restored by its own tools")
    .action(async () => (await import("./maintenance")).cancelRuns());

  program
    .command("rotate-key")
    .description("encrypt a stopped server's secrets with a new key, all or none")
    .addHelpText(
      "after",
      "\nIt replaces secret.key. If the key is in REINS_SECRET, give the new one as REINS_NEW_SECRET.",
    )
    .action(async () => (await import("./maintenance")).rotateKey());
}
