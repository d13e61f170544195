import { isObject, type JsonObject } from "../../../core/json/json";
import { apology, type Reply, resultOf, type Turn } from "./turn";

const dollars = (amount: unknown) => `$${Math.abs(Number(amount)).toFixed(2)}`;

export function support(turn: Turn): Reply {
  const { message } = turn;
  const failure = turn.results.find(({ isError }) => isError);
  if (failure) return apology(failure);

  /** Calls a tool. If the tool already has a result, passes that result to `then` instead. */
  function using(name: string, body: JsonObject, why: string, then: (data: JsonObject) => Reply | string): Reply {
    const result = resultOf(turn, name);
    if (!result) return { why, call: { name, body } };
    const onward = isObject(result.data) ? then(result.data) : result.text;
    return typeof onward === "string" ? { why: `${name} answered.`, answer: onward } : onward;
  }

  const order_no = message.match(/\b[A-Z]{2}-\d+/i)?.[0].toUpperCase();
  if (order_no) {
    return using("get_order_status", { order_no }, `I will look up ${order_no}.`, (order) => {
      if (!/(?<!(not|n't|no) )refund/i.test(message))
        return `Order ${order_no} is **${order.status}**: ${[order.items].flat().join(", ")}, ${dollars(order.total)} in all.`;
      const amount = Number(message.replace(/[A-Z]{2}-\d+/i, "").match(/\d+(\.\d+)?/)?.[0] ?? order.total);
      const why = `The order's total is ${dollars(order.total)}, so I will ask to refund ${dollars(amount)}.`;
      return using(
        "refund_order",
        { order_no, amount },
        why,
        (refund) => `I refunded **${dollars(refund.amount)}** on ${refund.order_no}.`,
      );
    });
  }
  const email = message.match(/[\w.+-]+@[\w-]+(\.[\w-]+)+/)?.[0];
  if (email) {
    return using("get_customer_balance", { email }, "I will look up the balance.", ({ name, balance }) =>
      Number(balance) < 0 ? `${name} owes **${dollars(balance)}**.` : `${name} has **${dollars(balance)}** in credit.`,
    );
  }
  const weight = message.match(/(\d+(?:\.\d+)?)\s*(kg|kilo)/i)?.[1];
  if (weight) {
    const body = { weight_kg: Number(weight), speed: /express/i.test(message) ? "express" : "standard" };
    return using(
      "get_shipping_quote",
      body,
      "I will have the price calculated.",
      ({ price, days }) => `That costs **${dollars(price)}** and takes ${days} days.`,
    );
  }
  return {
    why: "I have nothing to look up yet.",
    question: "Which order number, email address or parcel weight is this about?",
  };
}
