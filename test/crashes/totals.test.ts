import { expect, test } from "vitest";
import { PER_ORDER, refunding } from "../approvals/refunds";
import { never } from "../support/loopback";
import { ownServer } from "../support/own-server";

test("a refund that was under way at a crash counts once, and is not judged again", { tags: ["slow"] }, async () => {
  const reins = await ownServer();
  const { refund, paid } = await refunding(reins.scenario, { confirmTotals: [PER_ORDER] }, { backend: never });
  const first = await refund(49, "1", { wait: false });
  await expect.poll(paid).toEqual([49]);
  await reins.restart("SIGKILL");

  const { pending } = await reins.api("GET", `/approvals/runs/${(await refund(49, "1")).id}`);
  expect(pending[0].verdict.reason).toContain("adds up to 98");
  await expect.poll(() => reins.statusOf(first)).toBe("waiting");
  await reins.decide(await reins.read(first), "deny");
  expect((await reins.updates(first.id)).filter(({ event }) => event?.type === "call-judged")).toHaveLength(1);
});
