import { expect, test } from "vitest";
import { evaluateRule } from "./rule-expression";

const evaluated = async (expression, input, user = undefined) =>
  (await evaluateRule({ expression, calls: [{ input, user }] }))[0];

test.each([
  ["input.amount > 50", { amount: 50 }, false],
  ["input.amount > 50", { amount: 50.01 }, true],
  ["$.input.amount > 50 or $$.input.rush", { amount: 0, rush: false }, false],
  ["input.`a b` = ''", { "a b": "x" }, false],
  ["input.amount > 50", { amount: 1, id: 9007199254740993n }, false],
  ["$sum(input.items.price) > 50", { items: [{ price: 20 }, { price: 30 }] }, false],
  ["$count(input.items[price > 50]) > 0", { items: [{ price: 20, id: 9007199254740993n }] }, false],
  ["$count(input.items) > 3", { items: [] }, false],
  ["input.items[0].price > 50", { items: [{ price: 20 }] }, false],
  ["'vip' in input.tags", { tags: ["new"] }, false],
  ["'vip' in input.tags", { tags: [] }, false],
  ["($limit := 50; input.amount > $limit)", { amount: 3 }, false],
  ["$max($map(input.items, function($item) { $item.price })) > 5", { items: [{ price: 2 }, { price: 9 }] }, true],
])("%s on %o is %s", async (expression, input, holds) => {
  expect(await evaluated(expression, input)).toEqual({ holds });
});

test.each([
  ["input.country = 'KP'", {}, "input.country is missing"],
  ["input.country = 'KP'", { country: null }, "input.country is missing"],
  ["input.rush and input.amount > 50", { rush: false }, "input.amount is missing"],
  ["input.rush ? $$.input.amount > 50 : false", { rush: false }, "input.amount is missing"],
  ["user.email = 'a@example.com'", {}, "user.email is missing"],
  ["amount = 50", { amount: 1 }, "amount is missing"],
  ["input.constructor = 1", {}, "input.constructor is missing"],
  ["$sum(input.items.price) > 50", { items: [{ price: 1 }, {}] }, "input.items.price is missing"],
  ["$count(input.items[price > 50]) > 0", { items: [{ price: 1 }, {}] }, "price is missing"],
  ["($call := input; $call.country = 'KP')", {}, "country is missing"],
  ["$lookup(input, 'rush') and true", {}, "$lookup found nothing"],
  ["input.amount = 50", { amount: "50" }, "it compares text with a number"],
  ["input.amount > 50", { amount: "4000" }, "same data type"],
  ["input.country = 'KP'", { country: ["KP"] }, "it compares a list with text"],
  ["input.code in [1, 2]", { code: "1" }, "it compares text with a number"],
  ["$max(input.prices) = 5", { prices: [] }, "it compares nothing with a number"],
  ["input.id = 9007199254740993", { id: 9007199254740993n }, "id is too large"],
  ["$number(input.id) != 9007199254740992", { id: "9007199254740993" }, "too large"],
  ["input.amount", { amount: 0 }, "it gives a number"],
  ["$error('No')", {}, "No"],
  ["input.amount >", {}, "end of expression"],
])("%s on %o cannot be checked", async (expression, input, problem) => {
  expect(await evaluated(expression, input)).toEqual({ problem: expect.stringContaining(problem) });
});
