#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";
import { Refusal } from "../core/refusal";
import { addServerCommands } from "./server-commands";

// Each command loads its own code, so that a small one does not wait for the server's.
const program = new Command("reins").description("A self-hosted, visual agent builder.").version(version);

addServerCommands(program);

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

await program.parseAsync().catch((error) => {
  console.error(error instanceof Refusal ? error.message : error);
  process.exit(1);
});
