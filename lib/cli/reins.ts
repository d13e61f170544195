#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";
import { ReinsError } from "../core/errors";
import { printable } from "../core/text/terminal-text";
import { EXIT, exitCodeOf } from "./exit-codes";
import { addHelp } from "./help";
import { addServerCommands } from "./server/commands";

// Each command loads its own code, so that a small one does not wait for the server's.
const program = new Command("reins")
  .description("A self-hosted, visual agent builder.")
  .version(version)
  // Otherwise `reins run --version` would be read as `reins --version`.
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the options and examples.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.refused));

addHelp(program);
addServerCommands(program);

const clientCommand = (name: string) =>
  program.command(name).option("--project <name>", "by default REINS_PROJECT, the key's project, or the first");

clientCommand("run")
  .description("run an agent: steps and approval requests on stderr, the answer on stdout")
  .argument("<agent>")
  .argument("[message...]", "by default what is piped in")
  .option("--version <version>", 'a number, "published" or "draft"; builders get the draft by default')
  .option("--conversation <id>", "continue that conversation, or begin one under this id")
  .option("--wait", "with no terminal to ask at, wait for a decision in the inbox")
  .option("--json", "print the whole run as JSON, in place of the answer")
  .option("-q, --quiet", "do not show the steps")
  .action(async (agent, words, options) => (await import("./client/run")).run(agent, words, options));

clientCommand("test")
  .description("run agents' tests")
  .argument("[agents...]", "by default every agent that has tests")
  .option("--junit <file>", "also write the results as JUnit XML")
  .option("--repeat <times>", "run each test this often; it passes only if every run does", "1")
  .option("--concurrency <runs>", "how many runs at once", "8")
  .option("--model <names...>", "run on each of these models, in place of the agent's")
  .option("--protocol <names...>", "run on each of these protocols: command, native")
  .action(async (agents, options) => (await import("./client/test")).test(agents, options));

clientCommand("export")
  .description("write agents, tools, tests and channels as YAML, without secrets")
  .argument("[target]", "a folder, a .yaml file, or - for stdout", "-")
  .option("--agent <name>", "only this agent, with what it needs; may be repeated", (name, names: string[] = []) => [
    ...names,
    name,
  ])
  .option("--no-channels", "leave out triggers, chat links and audiences")
  .action(async (target, options) => (await import("./client/export")).exportTo(target, options));

clientCommand("apply")
  .description("create and update agents, tools, tests and channels from YAML, all or none")
  .argument("<paths...>", "files, folders, or - for stdin")
  .option("--dry-run", "print the diff, and change nothing")
  .option("--check", `like --dry-run, but exit with ${EXIT.differs} if anything would change`)
  .option(
    "--prune",
    "also delete every agent, tool and test that the files leave out, and triggers missing from a list",
  )
  .option("--publish", "also publish the files' agents, if they differ from their published versions")
  .option("--note <text>", "with --publish, the note on the new versions")
  .action(async (paths, options) => (await import("./client/apply")).apply(paths, options));

// It is not a failure when a reader such as `head` closes the pipe early.
process.stdout.on("error", (error) => {
  if (error.code !== "EPIPE") throw error;
});

await program.parseAsync().catch((error) => {
  // Operating system errors, such as a missing file, are clear without a stack trace.
  console.error(error instanceof ReinsError || error?.syscall ? printable(error.message) : error);
  process.exit(exitCodeOf(error));
});
