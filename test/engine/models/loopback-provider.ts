import { onTestFinished } from "vitest";
import { formatIdOf } from "../../../lib/core/definitions/providers";
import { clientFor } from "../../../lib/engine/models/client";
import { startLoopback } from "../../support/loopback";
import { STREAMS, sendStream } from "./wire-formats";

const hello = { role: "user", text: "Hello." };

/**
 * A preset pointed at a loopback server, which answers with a list of stream events, or as a function decides.
 * `ask` goes through the SDK and real HTTP.
 */
export async function provider(settings, answer = undefined) {
  const respond = answer ?? STREAMS[formatIdOf(settings)]({ text: "Hi." });
  const server = await startLoopback(Array.isArray(respond) ? (_, response) => sendStream(response, respond) : respond);
  onTestFinished(server.stop);
  const model = { baseUrl: `${server.url}/v1`, model: "m", ...settings };
  const client = await clientFor(model);
  const ask = ({ messages = [], tools = [], replySchema = undefined } = {}) =>
    client.ask(
      model,
      { version: 2, system: "Help.", messages: [hello, ...messages], tools, replySchema },
      { signal: new AbortController().signal, onDelta() {} },
    );
  return {
    model,
    ask,
    requests: server.requests,
    /** The body of the request that follows a reply, which `writer` gave. */
    async bodyAfter(reply, writer = model) {
      const calls = reply.calls.map((call, i) => ({ ...call, id: `reinsid0${i}`, arguments: call.arguments || "{}" }));
      const origin = { model: writer, callIds: reply.calls.map(({ id }) => id), replay: reply.replay };
      const results = calls.map(({ id, name }) => ({ role: "tool", callId: id, name, isError: false, content: "ok" }));
      await ask({ messages: [{ role: "assistant", text: reply.text, calls, origin }, ...results] });
      return server.requests.at(-1).json;
    },
  };
}
