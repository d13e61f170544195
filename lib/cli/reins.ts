#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";
import { Refusal } from "../core/refusal";

// Each command loads its own code, so that a small one does not wait for the server's.
const program = new Command("reins").description("A self-hosted, visual agent builder.").version(version);

program
  .command("serve")
  .description("start the web app, the API and the runner")
  .option("--no-open", "do not open the sign-in link in a browser")
  .action(async (options) => (await import("./serve")).serve(options));

program
  .command("link")
  .description("print a link that signs the owner in to the running server")
  .action(async () => (await import("./link")).link());

program
  .command("test")
  .description("run agents' tests on the running server; exits 1 if any fails")
  .argument("[agents...]", "by default every agent that has tests")
  .option("--junit <file>", "also write the results as JUnit XML")
  .option("--repeat <times>", "run each test this often; it passes only if every run does", "1")
  .option("--concurrency <runs>", "how many runs at once", "8")
  .option("--model <names...>", "run on each of these models, in place of the agent's")
  .option("--protocol <names...>", "run on each of these protocols: command, native")
  .addHelpText("after", "\nFor a server elsewhere, set REINS_URL and REINS_API_KEY.")
  .action(async (agents, options) => (await import("./test")).test(agents, options));

program
  .command("backup")
  .description("write all data to one file, while the server runs or not")
  .argument("[file]", "by default reins-backup-TIME.tar.gz in the current folder")
  .option("--no-key", "leave out the encryption key, which a restore then needs from you")
  .action(async (file, options) => (await import("./backup")).backup(file, options));

program
  .command("restore")
  .description("replace the data of a stopped server with a backup's")
  .argument("<file>")
  .action(async (file) => (await import("./restore")).restore(file));

await program.parseAsync().catch((error) => {
  console.error(error instanceof Refusal ? error.message : error);
  process.exit(1);
});
