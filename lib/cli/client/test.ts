import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "../../core/definitions/agent";
import { ReinsError } from "../../core/errors";
import { type Evaluation, hasPassed, tableOf } from "../../core/evaluation";
import { EXIT } from "../exit-codes";
import { print } from "../output";
import { type ClientOptions, connect, type Server } from "./connect";
import { junitOf } from "./junit";

const POLL_MS = 100;

type Options = ClientOptions & {
  junit?: string;
  repeat: string;
  concurrency: string;
  model?: string[];
  protocol?: Protocol[];
};

const printLine = (line: string) => print(line.replaceAll("\n", " "));

/** Prints a line per test, and returns whether each passed. */
function report(evaluation: Evaluation, server: Server): boolean[] {
  const table = tableOf(evaluation);
  return evaluation.variants.flatMap(({ label }, variant) => {
    printLine(`${evaluation.agent} (${label})`);
    return evaluation.cases.map(({ name }, index) => {
      const results = table[index]?.[variant] ?? [];
      const failed = results.filter((result) => !hasPassed(result));
      const passed = results.length > 0 && failed.length === 0;
      const rate = results.length === 1 ? "" : ` (${results.length - failed.length} of ${results.length})`;
      const judge = results.find(({ judgedBy }) => judgedBy)?.judgedBy;
      printLine(`  ${passed ? "✓" : "✗"} ${name}${rate}${judge ? `, rubric judged by the model ${judge}` : ""}`);
      for (const problem of new Set(failed.flatMap(({ problems }) => problems))) printLine(`      ${problem}`);
      if (failed[0]?.run) printLine(`      ${server.linkToRun(failed[0].run)}`);
      return passed;
    });
  });
}

export async function test(
  named: string[],
  { junit, repeat, concurrency, model: models, protocol: protocols, project }: Options,
): Promise<void> {
  const server = await connect({ project });
  const { api } = server;
  const agents = [...named];
  if (named.length === 0) {
    for (const { name } of (await api.agents.list({ limit: 10_000 })).items) {
      if ((await api.tests.list({ agent: name, limit: 1 })).items.length > 0) agents.push(name);
    }
  }
  if (agents.length === 0)
    throw new ReinsError("not_found", 'No agent has tests. Open a run, and choose "Keep as a test".');

  const variants = (models ?? [undefined]).flatMap((model) =>
    (protocols ?? [undefined]).map((protocol) => ({ model, protocol })),
  );
  const evaluations: Evaluation[] = [];
  const passes: boolean[] = [];
  for (const agent of agents) {
    let evaluation = await api.evaluations.start({
      agent,
      kind: "tests",
      variants,
      repeats: Number(repeat),
      concurrency: Number(concurrency),
    });
    while (evaluation.status === "running") {
      if (process.stderr.isTTY) process.stderr.write(`${evaluation.outcomes.length} of ${evaluation.total}\r`);
      await sleep(POLL_MS);
      evaluation = await api.evaluations.get({ id: evaluation.id });
    }
    evaluations.push(evaluation);
    passes.push(...report(evaluation, server));
  }
  if (junit) {
    mkdirSync(dirname(junit), { recursive: true });
    writeFileSync(junit, junitOf(evaluations));
  }
  const failures = passes.filter((passed) => !passed).length;
  console.log(`\n${passes.length - failures} passed, ${failures} failed`);
  process.exitCode = failures > 0 ? EXIT.failed : EXIT.done;
}
