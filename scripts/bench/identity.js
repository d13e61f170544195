import assert from "node:assert";
import { SignJWT } from "jose";
import { times } from "./harness.js";

const STEPS = 5;
const ROUNDS = 41;

/** What users and approval rules add to a run, once the user has this many runs and the total five times as many calls. */
export const identity = {
  sizes: [100, 2000],
  unit: "earlier runs",
  async measure({ reins, check, time }, runs) {
    const { api, request, publish } = reins;
    const user = { id: "ann", email: "ann@example.com", attributes: { plan: "gold" } };
    const start = (more) => async (input) =>
      (await api("POST", "/runs", { agent: "command", input, wait: true, ...more })).output;
    const timeRun = (label, ask) => time(label, () => check(ask, STEPS), ROUNDS);
    const { description, tags, inputSchema, action } = await api("GET", "/tools/weigh");
    const tool = { description, tags, inputSchema, action };
    const setRule = (rule) => api("PUT", "/tools/weigh", { ...tool, ...rule });
    const condition = { confirmWhen: 'input.code < 0 or user.attributes.plan != "gold"' };
    const total = { confirmTotals: [{ sum: "input.code", per: "user", hours: 24, over: 1e15 }] };

    await setRule({ ...condition, ...total });
    for (let done = 0; done < runs; done += 20) await Promise.all(times(20, () => check(start({ user }), STEPS)));
    await timeRun("A run with a condition and a total", start({ user }));
    await time(
      "A rule on the past calls",
      () => api("POST", "/previews/rule", { savedAs: "weigh", tool: { ...tool, ...condition } }),
      5,
    );
    await setRule(condition);
    await timeRun("A run with a condition", start({ user }));
    await setRule({});
    await timeRun("A run for a user", start({ user }));
    await timeRun("A run for nobody", start({}));

    await publish("command");
    const link = (await api("PUT", "/agents/command/chat-link", {})).url.split("/").at(-1);
    const { secret } = await api("POST", "/agents/command/chat-link/secret", {});
    const token = (sub) =>
      new SignJWT({ sub }).setProtectedHeader({ alg: "HS256" }).setExpirationTime("10m").sign(Buffer.from(secret));
    const asCustomer = async (input) =>
      (await request("POST", "/chat/command/turns", { input, wait: true }, `${link}.${await token("cy")}`)).body.answer;
    await time("A signed-in customer's turn", () => check(asCustomer, STEPS), 9);

    const key = { issuer: "key:admin", id: user.id };
    await time("Finding the user", () => api("GET", `/users?user=${user.email}`), 5);
    await time("Exporting the user", () => api("GET", `/exports/user?${new URLSearchParams(key)}`));
    await time("Erasing the user", async () => assert((await api("POST", "/user-erasures", key)).runs > runs));
  },
};
