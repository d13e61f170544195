import { randomUUID } from "node:crypto";
import { z } from "zod";
import { ReinsError } from "../../../core/errors";
import type { Database } from "../../../store/database";
import { CUSTOMERS, ORDERS, store, stored } from "./records";
import { found, oneAtATime, route } from "./route";

const RATES = { standard: { base: 4, perKg: 1.5, days: 5 }, express: { base: 9, perKg: 2.8, days: 2 } };

const cents = (dollars: number) => Math.round(dollars * 100) / 100;

async function orderNumbered(db: Database, number: string) {
  const order = found(
    ORDERS.find(({ order_no }) => order_no === number.toUpperCase()),
    `order ${number}`,
  );
  const refunds = (await stored(db, "refund")).filter(({ order_no }) => order_no === order.order_no);
  return { ...order, refunded: cents(refunds.reduce((sum, { amount }) => sum + amount, 0)) };
}

export const shop = {
  getOrder: route("Support", "GET", "/orders/{order_no}", "Returns an order's status, items and total.")
    .input(z.object({ order_no: z.string() }))
    .handler(({ input, context }) => orderNumbered(context.db, input.order_no)),

  getBalance: route(
    "Support",
    "GET",
    "/customers/{email}/balance",
    "Returns a customer's balance. Below zero, they owe it.",
  )
    .input(z.object({ email: z.email() }))
    .handler(({ input }) =>
      found(
        CUSTOMERS.find(({ email }) => email === input.email.toLowerCase()),
        `customer ${input.email}`,
      ),
    ),

  getShippingQuote: route("Support", "GET", "/shipping-quote", "Calculates the price and delivery time of a parcel.")
    .input(
      z.object({
        weight_kg: z.coerce.number().positive().max(70),
        speed: z.enum(["standard", "express"]).default("standard"),
      }),
    )
    .handler(({ input }) => {
      const { base, perKg, days } = RATES[input.speed];
      return { ...input, price: cents(base + perKg * input.weight_kg), days };
    }),

  refundOrder: route(
    "Support",
    "POST",
    "/orders/{order_no}/refunds",
    "Pays money back. Answers 409 past the order's total.",
  )
    .input(z.object({ order_no: z.string(), amount: z.number().positive(), reason: z.string().optional() }))
    .handler(({ input, context: { db } }) =>
      oneAtATime(async () => {
        const { order_no, total, refunded } = await orderNumbered(db, input.order_no);
        const left = cents(total - refunded);
        if (input.amount > left) throw new ReinsError("conflict", `Only $${left} of ${order_no} is left to refund.`);
        return store(db, "refund", { id: randomUUID(), ...input, order_no });
      }),
    ),
};
