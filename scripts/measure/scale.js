import { setTimeout as sleep } from "node:timers/promises";
import { createScenario } from "../../test/support/scenario.ts";
import { answer, call } from "../../test/support/scripted-model.ts";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

async function timed(label, work) {
  const began = performance.now();
  const outcome = await work();
  console.log(`${label}: ${Math.round(performance.now() - began)} ms`);
  return outcome;
}

/** Makes as many calls as the message says, after `delayMs` each. */
const counting =
  (delayMs = 0) =>
  async ({ json: { messages } }) => {
    if (delayMs) await sleep(delayMs);
    const made = messages.length / 2 - 1;
    return made < Number.parseInt(messages[1].content, 10) ? call("lookup", { id: made }) : answer(`Made ${made}.`);
  };

async function manyTools(reins) {
  const { name, run, stop } = await createScenario(reins, {
    agent: { protocol: "command", tags: { any: ["many"] } },
    script: () => answer("Hi."),
  });
  const parameters = times(3, (n) => ({
    name: `filter${n}`,
    in: "query",
    description: "Narrows it",
    schema: { type: "string" },
  }));
  const paths = Object.fromEntries(
    times(5000, (i) => [
      `/shelves/${i}`,
      {
        get: {
          operationId: `read_shelf_${i}`,
          description: `Reads shelf ${i}. Call when asked about aisle ${i % 70}.`,
          parameters,
        },
      },
    ]),
  );
  const document = JSON.stringify({ openapi: "3.0.3", info: { title: "Shelves", version: "1" }, paths });
  await timed("5,000 tools: import", () =>
    reins.api("POST", "/imports/openapi", { connection: name, document, tags: ["many"] }),
  );
  await timed("5,000 tools: list all", () => reins.api("GET", "/tools?limit=10000"));
  for (const round of ["first", "again"]) {
    await timed(`5,000 tools: search, ${round}`, () => reins.api("GET", "/tools?search=aisle+12"));
    await timed(`5,000 tools: a run, ${round}`, run);
    await timed(`5,000 tools: prompt preview, ${round}`, () => reins.api("GET", `/agents/${name}/prompt`));
    await timed(`5,000 tools: coach, ${round}`, () => reins.api("GET", `/agents/${name}/findings`));
  }
  stop();
}

async function longRun(reins) {
  const { run, stop } = await createScenario(reins, {
    agent: { maxSteps: 600 },
    tools: { lookup: {} },
    backend: ({ url }) => ({ url, text: "word ".repeat(200) }),
    script: counting(),
  });
  const { id } = await timed("500 steps: run", () => run("500"));
  await timed("500 steps: stream to a viewer", () => reins.updates(id));
  await timed("500 steps: fork at the last", () => reins.api("POST", `/runs/${id}/forks`, { keep: 500, wait: true }));
  stop();
}

async function largeSuite(reins) {
  const { name, stop } = await createScenario(reins, { tools: { lookup: {} }, script: counting() });
  const test = {
    input: "3",
    mocks: [{ tool: "lookup", result: { isError: false, content: "{}" } }],
    expect: { answerHas: ["Made 3"] },
  };
  for (let i = 0; i < 1000; i++) await reins.api("PUT", `/agents/${name}/tests/case-${i}`, test);
  const { outcomes } = await timed("1,000 tests of 4 steps", () =>
    reins.api("POST", `/agents/${name}/evaluations`, { kind: "tests", wait: true }),
  );
  console.log(`  ${outcomes.filter(({ problems }) => problems.length === 0).length} passed`);
  stop();
}

async function manyRuns(reins) {
  const { run, stop } = await createScenario(reins, { tools: { lookup: {} }, script: counting(1000) });
  const runs = await timed("1,000 runs at once, 6 model calls of 1 s each", () =>
    Promise.all(times(1000, () => run("5"))),
  );
  console.log(`  ${runs.filter(({ output }) => output === "Made 5.").length} right`);
  stop();
}

/** Times features over REST at large sizes, each on a fresh server. */
export async function measure(_, withServer) {
  for (const work of [manyTools, longRun, largeSuite, manyRuns]) await withServer(work);
}
