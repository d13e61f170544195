import { Pool } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULTS, LIMITS } from "../../lib/core/limits";
import { Slots } from "../../lib/engine/runner/slots";
import { never } from "../support/loopback";
import { ownServer } from "../support/own-server";

async function expectRoomFor(capacity, env = {}) {
  const reins = await ownServer({ env });
  const { name } = await reins.scenario({ script: never, model: { idleTimeoutMs: 3_600_000 } });
  const pool = new Pool(reins.url, { connections: 200 });
  onTestFinished(() => pool.destroy());
  async function start() {
    const { statusCode, body } = await pool.request({
      method: "POST",
      path: "/api/v1/runs",
      headers: { authorization: `Bearer ${reins.settings.REINS_ADMIN_KEY}` },
      body: JSON.stringify({ agent: name, input: "Go." }),
    });
    return { statusCode, ...(await body.json()) };
  }

  const runs = await Promise.all(Array.from({ length: capacity }, start));
  expect(new Set(runs.map(({ statusCode }) => statusCode))).toEqual(new Set([200]));
  expect(await start()).toMatchObject({
    statusCode: 429,
    error: { message: expect.stringContaining("already queued") },
  });
  const queued = runs.findLast(({ status }) => status === "queued");
  expect((await reins.api("POST", `/runs/${queued.id}/cancel`)).status).toBe("cancelled");
  expect((await start()).status).toBe("queued");
}

test("past the active runs they queue, past the queue they are refused, and a stop makes room", () =>
  expectRoomFor(5 + 20, { REINS_CONCURRENCY: "5", REINS_LIMITS: "queuedRuns=20" }));

test("the same holds at the default sizes", { tags: "slow" }, () =>
  expectRoomFor(DEFAULTS.concurrency + LIMITS.queuedRuns),
);

test("queued runs get their turn in order", async () => {
  const slots = new Slots(1);
  const order = [];
  await Promise.all(
    [1, 2, 3].map(async (n) => {
      await slots.take(new AbortController().signal);
      order.push(`${n} with ${slots.waiting} waiting`);
      slots.release();
    }),
  );
  expect(order).toEqual(["1 with 2 waiting", "2 with 1 waiting", "3 with 0 waiting"]);
});
