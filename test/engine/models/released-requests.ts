import { createHash } from "node:crypto";
import { inputs } from "../../support/scenario";

const SETTINGS = ["m", "gpt-5.4", "claude-opus-5-5", "claude-haiku-4-5", "anthropic/claude-sonnet-5.5"].flatMap(
  (model) => [
    { model },
    { model, reasoningEffort: "none" },
    { model, reasoningEffort: "minimal", temperature: 0, maxOutputTokens: 99 },
  ],
);

const signed = (signed) => [{ reasoning: "", signed }, { text: "Wait.", phase: "commentary" }, { call: true }];
const REPLAYS = {
  "chat-completions": { fields: { reasoning_content: "Hm." }, callExtras: [{ google: { thought_signature: "s" } }] },
  responses: signed({ type: "reasoning", summary: [], encrypted_content: "s" }),
  messages: signed({ type: "thinking", thinking: "Hm.", signature: "s" }),
};

const parameters = {
  ...inputs({
    "filter[id]": { $ref: "#/$defs/Id" },
    kind: { oneOf: [{ const: "a" }, { type: "integer", minimum: 1 }] },
    note: { type: ["string", "null"], pattern: "a", maxLength: 5000 },
  }),
  $defs: { Id: { type: "array" } },
};

function requestsTo(model) {
  const turn = (id, origin) => [
    {
      role: "assistant",
      text: "Wait.",
      calls: [{ id, name: "t", arguments: '{"filter[id]":[9007199254740993]}' }],
      origin,
    },
    { role: "tool", callId: id, name: "t", isError: Boolean(origin), content: "No." },
  ];
  const origin = { model, callIds: ["theirs"], replay: REPLAYS[model.format] };
  const opening = { version: 1, system: "Help.", messages: [{ role: "user", text: "Hi." }], tools: [] };
  const messages = [...opening.messages, ...turn("reinsid01", origin), ...turn("reinsid02", undefined)];
  return [
    { ...opening, replySchema: inputs({ total: { type: "string" } }) },
    { ...opening, messages, tools: [{ name: "t", description: "Does t.", parameters }] },
  ];
}

/** A digest of thirty bodies that `clientFor` builds for one provider and format, at version 1. */
export async function digestOfRequests(clientFor, provider, format) {
  const hash = createHash("sha256");
  for (const settings of SETTINGS) {
    const model = { provider, format, baseUrl: "http://localhost/v1", ...settings };
    const { bodyOf } = await clientFor(model);
    for (const request of requestsTo(model))
      hash.update(
        JSON.stringify(bodyOf(model, request), (_, value) => (typeof value === "bigint" ? `${value}n` : value)),
      );
  }
  return hash.digest("hex").slice(0, 16);
}
