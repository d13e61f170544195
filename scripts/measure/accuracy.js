import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import OpenAI from "openai";
import { intervalOf, mistakeOf, SETS, sampleOf } from "./accuracy-scoring.js";

const OPTIONS = {
  url: { type: "string" },
  model: { type: "string" },
  provider: { type: "string", default: "openai-compatible" },
  sample: { type: "string", default: "150" },
  split: { type: "string", default: "report" },
  ways: { type: "string", default: "plain,native,command" },
  log: { type: "string" },
};

const ROLE = "You are a helpful assistant.";
const MAX_OUTPUT_TOKENS = 256;
/** The first reply, and two more if Reins sends it back. */
const MAX_STEPS = 3;

const apiKey = process.env.REINS_MEASURE_KEY;

/** OpenAI refuses dots in names, so a developer would have replaced them. */
const withoutDots = (name) => name.replaceAll(".", "_");

function parsedOrAsIs(json) {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

async function askPlainly({ url, model }, { text, tools }) {
  const { choices, usage } = await new OpenAI({ baseURL: url, apiKey: apiKey ?? "unused" }).chat.completions.create({
    model,
    messages: [
      { role: "system", content: ROLE },
      { role: "user", content: text },
    ],
    tools: tools.map((tool) => ({ type: "function", function: { ...tool, name: withoutDots(tool.name) } })),
    temperature: 0,
    max_tokens: MAX_OUTPUT_TOKENS,
  });
  const [{ message }] = choices;
  const calls = (message.tool_calls ?? []).map(({ function: call }) => ({
    name: tools.find(({ name }) => withoutDots(name) === call.name)?.name,
    body: parsedOrAsIs(call.arguments),
  }));
  return { calls, promptTokens: usage.prompt_tokens, replies: [message] };
}

/** Every tool asks first, so the run stops at the first calls that Reins would make. */
async function askThroughReins(reins, protocol, { id, text, tools }) {
  for (const { name, description, parameters: inputSchema } of tools) {
    const tool = { description, inputSchema, tags: [id], confirm: "Run it?", action: { kind: "fixed", reply: "" } };
    await reins.api("PUT", `/tools/${name}`, tool);
  }
  const agent = { role: ROLE, model: "measured", tags: { any: [id] }, protocol, maxSteps: MAX_STEPS };
  await reins.api("PUT", "/agents/Assistant", agent);
  const run = await reins.run("Assistant", text);
  if (run.failures.length > 0) throw new Error(`${id}: ${run.error.message}`);
  const { events } = await reins.api("GET", `/runs/${run.id}/export`);
  return {
    calls: run.pending.map(({ command }) => command),
    promptTokens: run.usage.input,
    failed: run.error?.code,
    replies: events.flatMap(({ reply, problem }) => (reply ? { text: reply.text, calls: reply.calls, problem } : [])),
  };
}

/** Adds the model as the form does: tests it first, and saves the capabilities that the test found. */
async function addModel(reins, { provider, url, model }) {
  const settings = { provider, baseUrl: url, model, apiKey, temperature: 0, maxOutputTokens: MAX_OUTPUT_TOKENS };
  const { ok, message, enforcesSchemas } = await reins.api("POST", "/previews/model-test", settings);
  if (!ok) throw new Error(message);
  await reins.api("PUT", "/models/measured", { ...settings, enforcesSchemas });
}

const percent = (share) => `${Math.round(share * 100)}%`;

function summaryOf(results) {
  const right = results.filter(({ mistake }) => !mistake);
  const inSet = (set, some) => some.filter((result) => result.set === set).length;
  const mistakes = {};
  for (const { mistake } of results) if (mistake) mistakes[mistake] = (mistakes[mistake] ?? 0) + 1;
  return {
    right: `${right.length}/${results.length}, ${percent(right.length / results.length)}`,
    interval: intervalOf(right.length, results.length).map(percent).join(" to "),
    ...Object.fromEntries(SETS.map((set) => [set, `${inSet(set, right)}/${inSet(set, results)}`])),
    promptTokens: Math.round(results.reduce((sum, { promptTokens }) => sum + promptTokens, 0) / results.length),
    sentBack: results.filter(({ replies }) => replies.length > 1).length,
    failedRuns: results.filter(({ failed }) => failed).length,
    mistakes,
  };
}

/** With `--log`, every answer is kept as a line of JSON, and a measurement that was interrupted goes on from there. */
export async function measure(folder, withServer, args) {
  const { values: options } = parseArgs({ args, options: OPTIONS });
  const { url, model, split, sample, log } = options;
  if (!url || !model) throw new Error("Name the server and its model: --url http://localhost:8080/v1 --model ID");
  const logged = log && existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(parsedOrAsIs) : [];

  await withServer(async (reins) => {
    await addModel(reins, options);
    for (const way of options.ways.split(",")) {
      const results = [];
      for (const question of sampleOf(folder, split, Number(sample))) {
        const { id, set } = question;
        let result = logged.find((line) => line.model === model && line.way === way && line.id === id);
        if (!result) {
          const answer = await (way === "plain"
            ? askPlainly(options, question)
            : askThroughReins(reins, way, question));
          result = { model, way, id, set, mistake: mistakeOf(question, answer.calls), ...answer };
          if (log) appendFileSync(log, `${JSON.stringify(result)}\n`);
        }
        results.push(result);
      }
      console.log(way, summaryOf(results));
    }
  });
}
