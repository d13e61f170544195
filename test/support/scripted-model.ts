import { startLoopback } from "./loopback";

/** A reply that calls tools: `call("name", { … })`, or several with `calls`. A string body is sent as it is. */
export const call = (name, body = {}) => ({ calls: [{ name, body }] });
export const calls = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });
export const answer = (text) => ({ answer: text });
/** A reply whose text is exactly this, in either protocol. */
export const raw = (text, finish = "stop") => ({ text, finish });

export function sendChunks(response, chunks) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
}

function deltaOf(reply, body) {
  if (reply.text !== undefined) return { content: reply.text };
  if (body.messages[0].content.includes("type Finish =")) {
    const command = reply.calls?.[0] ?? { name: "Finish", body: { answer: reply.answer } };
    const thoughts = { plan: `Next comes ${command.name}.` };
    return { content: JSON.stringify({ thoughts, command }) };
  }
  const tool_calls = reply.calls?.map(({ name, body: input }, index) => ({
    index,
    id: `call_${body.messages.length}_${index}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  return { content: reply.answer, tool_calls };
}

/**
 * A Chat Completions server that gives the replies in order, in whichever protocol it is asked. A reply may be a
 * function of `(request, response)`, which returns a reply or deals with the response itself. In place of the list,
 * one such function answers every request. A request past the script's end fails the run.
 */
export async function startModel(script) {
  const left = Array.isArray(script) ? [...script] : [];
  const server = await startLoopback(async (request, response) => {
    const next = Array.isArray(script) ? left.shift() : script;
    if (!next) return void response.writeHead(400).end("The scripted model has no reply left.");
    const reply = typeof next === "function" ? await next(request, response) : next;
    if (!reply) return;
    const delta = deltaOf(reply, request.json);
    sendChunks(response, [
      { choices: [{ index: 0, delta }] },
      { choices: [{ index: 0, delta: {}, finish_reason: reply.finish ?? (delta.tool_calls ? "tool_calls" : "stop") }] },
      { choices: [], usage: reply.usage ?? { prompt_tokens: 100, completion_tokens: 10 } },
    ]);
  });
  return { ...server, left, lastMessage: () => server.requests.at(-1).json.messages.at(-1) };
}
