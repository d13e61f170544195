import type { Command } from "commander";
import { EXIT_HELP } from "./exit-codes";

const EXAMPLES: Record<string, string[]> = {
  reins: ["reins serve", 'reins run SupportAgent "Where is order SP-1024?"', "reins help export"],
  serve: ["reins serve", "PORT=8080 REINS_DATA=./data reins serve --no-open"],
  worker: ["REINS_DATABASE_URL=postgresql://db/reins REINS_SECRET=… reins worker"],
  link: ["REINS_DATA=./data reins link"],
  backup: ["reins backup", "reins backup --no-key nightly.tar.gz"],
  restore: ["reins restore nightly.tar.gz"],
  move: ["REINS_DATABASE_URL=postgresql://db/reins reins move"],
  "cancel-runs": ["REINS_DATABASE_URL=postgresql://db/reins REINS_SECRET=… reins cancel-runs"],
  "rotate-key": ["reins rotate-key", "REINS_SECRET=OLD REINS_NEW_SECRET=NEW reins rotate-key"],
  run: [
    'reins run SupportAgent "Where is order SP-1024?"',
    "reins run SupportAgent --version published --json < ticket.txt",
    'reins run SupportAgent --conversation ticket-7 "And when will it arrive?"',
  ],
  test: ["reins test", "reins test SupportAgent --repeat 5 --junit junit.xml"],
  export: ["reins export workspace/", "reins export --agent SupportAgent > support.yaml"],
  apply: [
    "reins apply workspace/ --dry-run",
    "reins apply workspace/",
    "reins apply --check --prune workspace/",
    "reins export --project Staging | reins apply - --project Production --publish",
  ],
};

const OVER_THE_API = ["run", "test", "export", "apply"];

const ELSEWHERE = "\nIt uses the server on this machine. For another, set REINS_URL and REINS_API_KEY.";

const section = (title: string, lines?: string[]) => (lines ? `\n${title}:\n  ${lines.join("\n  ")}` : "");

/** Ends the help of the program, and of each command, with examples and the exit codes. */
export function addHelp(program: Command): void {
  program.addHelpText("afterAll", ({ command }) => {
    const name = command.name();
    const parts = [
      OVER_THE_API.includes(name) && ELSEWHERE,
      section("Examples", EXAMPLES[name]),
      section("Exit codes", EXIT_HELP),
    ];
    return parts.filter(Boolean).join("\n");
  });
}
