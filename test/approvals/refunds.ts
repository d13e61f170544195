import { inputs } from "../support/scenario";
import { answer, call, calls } from "../support/scripted-model";

export const OVER_50 = "input.amount > 50";
export const PER_ORDER = { sum: "input.amount", per: "input.order", hours: 24, over: 50 };

/** A model that makes, in one step, the calls whose inputs the message lists. */
export const obeying =
  (tool) =>
  ({ json: { messages } }) => {
    const { role, content } = messages.at(-1);
    if (role === "tool") return answer("Done.");
    const bodies = JSON.parse(content.match(/\[\{.*\}\]/s)?.[0] ?? "[]");
    return bodies.length > 0 ? calls(...bodies.map((body) => call(tool, body))) : answer("Which order is it?");
  };

let count = 0;

/** An agent with one refund tool. Each has another name, because totals belong to the tool. */
export async function refunding(scenario, fields, setUp = {}) {
  const tool = `refund_${++count}`;
  const inputSchema = inputs({ amount: { type: "number" }, order: { type: "string" } }, []);
  const tools = { [tool]: { method: "POST", inputSchema, ...fields } };
  const stage = await scenario({ script: obeying(tool), tools, ...setUp });
  return {
    ...stage,
    tool,
    refund: (amount, order = "A-17", more = {}) => stage.run(JSON.stringify([{ amount, order }]), more),
    paid: () => stage.backend.requests.map(({ json }) => json.amount),
  };
}
