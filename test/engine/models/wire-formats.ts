import { startLoopback } from "../../support/loopback";
import { checkHistory } from "./history-rules";
import { vendorOf } from "./vendor-rules";

/** Writes events as a stream. Those with a `type` are named by it, and a string goes out as it is. */
export function sendStream(response, events) {
  const frame = (event) =>
    typeof event === "string"
      ? event
      : `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" }).end(events.map(frame).join(""));
}

export const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

export const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];

/**
 * Each format's stream for `{ text, calls, thought, truncated }`. Every one reports 1,000 input tokens, of which 800
 * were cached, and 50 output tokens.
 */
export const STREAMS = {
  "chat-completions": ({ text = "", calls = [], thought = undefined, truncated = false }) => [
    ...(thought ? halves(thought).map((reasoning_content) => delta({ reasoning_content })) : []),
    ...halves(text).map((content) => delta({ content })),
    ...calls.flatMap(({ id, name, arguments: input }, index) => [
      delta({ tool_calls: [{ index, id, function: { name, arguments: "" } }] }),
      ...halves(input).map((piece) => delta({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    delta({}, truncated ? "length" : "stop"),
    {
      choices: [],
      usage: { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 800 } },
    },
  ],

  responses({ text = "", calls = [], thought = undefined, truncated = false }) {
    const summary = [{ type: "summary_text", text: thought }];
    const items = [
      thought && { type: "reasoning", id: "rs_1", summary, encrypted_content: `sealed ${thought}` },
      text && {
        type: "message",
        phase: calls.length ? "commentary" : "final_answer",
        content: [{ type: "output_text", text }],
      },
      ...calls.map(({ id, ...call }) => ({ type: "function_call", id: `fc_${id}`, call_id: id, ...call })),
    ].filter(Boolean);
    const usage = { input_tokens: 1000, output_tokens: 50, input_tokens_details: { cached_tokens: 800 } };
    return [
      ...items.map((item) => ({ type: "response.output_item.added", item: { ...item, encrypted_content: "partial" } })),
      ...halves(text).map((delta) => ({ type: "response.output_text.delta", delta })),
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      truncated
        ? { type: "response.incomplete", response: { usage, incomplete_details: { reason: "max_output_tokens" } } }
        : { type: "response.completed", response: { usage } },
    ];
  },

  messages({ text = "", calls = [], thought = undefined, truncated = false }) {
    const blocks = [
      thought && [
        { type: "thinking", thinking: "", signature: "" },
        ...halves(thought).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature: `sealed ${thought}` },
      ],
      text && [{ type: "text", text: "" }, ...halves(text).map((text) => ({ type: "text_delta", text }))],
      ...calls.map(({ id, name, arguments: input }) => [
        { type: "tool_use", id, name, input: {} },
        ...halves(input).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]),
    ].filter(Boolean);
    return [
      {
        type: "message_start",
        message: { usage: { input_tokens: 200, cache_read_input_tokens: 800, output_tokens: 1 } },
      },
      { type: "ping" },
      ...blocks.flatMap((parts, index) => block(index, ...parts)),
      {
        type: "message_delta",
        delta: { stop_reason: truncated ? "max_tokens" : "end_turn" },
        usage: { input_tokens: null, output_tokens: 50 },
      },
      { type: "message_stop" },
    ];
  },
};

export const PATHS = {
  "chat-completions": "/v1/chat/completions",
  responses: "/v1/responses",
  messages: "/v1/messages",
};

/**
 * A provider that gives the replies in order, and answers 400 to a request that a real one would refuse. A reply may be
 * a function of `(request, response)`, as for `startLoopback`.
 */
export function startProvider(format, replies, account = {}) {
  const left = [...replies];
  const vendor = vendorOf(format, account);
  return startLoopback((request, response) => {
    if (request.url !== PATHS[format]) return void response.writeHead(404).end();
    try {
      checkHistory(format, request.json);
      vendor.check(request);
      const reply = left.shift();
      if (typeof reply === "function") return reply(request, response);
      vendor.replied(request, reply);
      sendStream(response, STREAMS[format](reply));
    } catch ({ message }) {
      response.writeHead(400).end(message);
    }
  });
}
