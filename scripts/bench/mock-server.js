// A mock model and a mock API, in their own process. They keep no state, so that they use as little CPU as possible.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { answerOf, parcelOf } from "./parcels.js";

const TASK = /Weigh (\d+) parcels from (\d+) on, taking (\d+) ms/;
const SLOWLY_MS = 150;

const asCommand = (name, body) =>
  JSON.stringify({ thoughts: { reasoning: "One at a time." }, command: { name, body } });

async function reply({ messages, tools }, response) {
  const asked = messages.findLastIndex(({ content }) => TASK.test(content));
  const [calls, first, waitMs] = TASK.exec(messages[asked].content).slice(1).map(Number);
  const results = messages.slice(asked + 1).filter(({ role }) => role !== "assistant");
  if (waitMs) await sleep(waitMs);

  const unsent = [];
  const send = (chunk) => unsent.push(`data: ${JSON.stringify(chunk)}\n\n`);
  const say = (delta, finish_reason) => send({ choices: [{ index: 0, delta, finish_reason }] });
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (results.length < calls) {
    const body = { code: first + results.length };
    const call = { index: 0, id: `call_${body.code}`, function: { name: "weigh", arguments: JSON.stringify(body) } };
    say(tools ? { tool_calls: [call] } : { content: asCommand("weigh", body) }, "stop");
  } else {
    const answer = answerOf(results.reduce((sum, { content }) => sum + Number(/"grams":(\d+)/.exec(content)?.[1]), 0));
    const [begun, rest] = (tools ? answer : asCommand("Finish", { answer })).split(/(?= they weigh)/);
    say({ content: begun });
    if (messages[asked].content.includes("Slowly")) {
      response.write(unsent.splice(0).join(""));
      await sleep(SLOWLY_MS);
    }
    say({ content: rest }, "stop");
  }
  send({ choices: [], usage: { prompt_tokens: 200 + 300 * results.length, completion_tokens: 20 } });
  response.end(`${unsent.join("")}data: [DONE]\n\n`);
}

const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
  if (request.method === "POST") return reply(await json(request), response);
  const code = Number(request.url.split("/").at(-1));
  response.setHeader("content-type", "application/json").end(JSON.stringify(parcelOf(code)));
}).listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
