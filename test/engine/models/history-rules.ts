import assert from "node:assert/strict";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Each format's history as a list of turns: `{ role, calls?, answers? }`, the last two being call ids. */
const TURNS = {
  "chat-completions": ({ messages }) =>
    messages.slice(1).map(({ role, content, tool_calls, tool_call_id }) => {
      assert(content || tool_calls?.length, "an empty message");
      for (const call of tool_calls ?? []) checkCall(call.function.name, JSON.parse(call.function.arguments));
      return { role, calls: tool_calls?.map(({ id }) => id), answers: tool_call_id && [tool_call_id] };
    }),

  responses: ({ input }) =>
    input.map(({ type, role = "assistant", call_id, ...item }, i) => {
      if (type === "function_call_output") return { role: "tool", answers: [call_id] };
      if (type === "reasoning") {
        assert(item.encrypted_content, "reasoning that the provider would have to look up");
        assert(input[i + 1]?.role !== "user", "reasoning without the item that follows it");
      } else if (type === "function_call") checkCall(item.name, JSON.parse(item.arguments));
      else assert(item.content, "an empty message");
      return { role, calls: call_id && [call_id] };
    }),

  messages: ({ messages }) =>
    messages.map(({ role, content }, i) => {
      assert.equal(role, i % 2 === 0 ? "user" : "assistant", "roles that do not alternate");
      assert(content.length > 0, "an empty message");
      const blocks = (type) => content.filter((block) => block.type === type);
      for (const { text } of blocks("text")) assert(text.trim(), "a blank text block");
      for (const { signature } of blocks("thinking")) assert(signature, "unsigned thinking");
      for (const { name, input } of blocks("tool_use")) checkCall(name, input);
      const [calls, answers] = [
        blocks("tool_use").map(({ id }) => id),
        blocks("tool_result").map((block) => block.tool_use_id),
      ];
      if (role === "user") assert.equal(answers.length, messages[i - 1]?.content.filter(({ id }) => id).length ?? 0);
      return { role, calls, answers };
    }),
};

function checkCall(name, input) {
  assert.match(name, /^[\w-]{1,64}$/);
  assert(isObject(input), "arguments that are not an object");
}

/** Throws for a history that the format's providers document, or are reported, to refuse. */
export function checkHistory(format, body) {
  const turns = TURNS[format](body);
  const seen = new Set();
  const open = new Set();
  let answering = false;
  for (const { role, calls = [], answers = [] } of turns) {
    for (const id of answers) assert(open.delete(id), `a result for ${id}, which is no open call`);
    if (role === "user" || (role === "assistant" && (answering || format !== "responses")))
      assert.equal(open.size, 0, "a call without a result");
    answering = role === "tool";
    for (const id of calls) {
      assert(id && !seen.has(id), `the call id ${id} is missing or repeats`);
      seen.add(id);
      open.add(id);
    }
  }
  assert.equal(open.size, 0, "a call without a result");
  assert.equal(turns[0].role, "user");
  assert.notEqual(turns.at(-1).role, "assistant");
}
