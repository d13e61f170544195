import { expect, onTestFinished, test } from "vitest";
import { PER_ORDER, refunding } from "../approvals/refunds";
import { createScenario } from "../support/scenario";
import { createCluster } from "./cluster";

test("refunds that two workers judge at once share one total", async () => {
  const cluster = await createCluster();
  onTestFinished(cluster.stop);
  const few = { REINS_CONCURRENCY: "3" };
  const [server] = await Promise.all([cluster.server(), cluster.worker(few), cluster.worker(few)]);
  const { refund, paid, stop } = await refunding((setUp) => createScenario(server, setUp), {
    confirmTotals: [PER_ORDER],
  });
  onTestFinished(stop);
  await Promise.all(Array.from({ length: 24 }, () => refund(10)));
  expect(paid()).toEqual([10, 10, 10, 10, 10]);
});
