import assert from "node:assert";
import { SEED, times } from "./harness.js";

const NAMES = ["Müller", "张伟", "Okafor", "الحداد", "Silva", "Novak", "Tanaka"];

const rowOf = (i) =>
  [
    `A-${i}`,
    `${NAMES[(i + SEED) % NAMES.length]} ${i % 911}`,
    ((i * SEED) % 99_991) / 100,
    new Date(1.7e12 + i * 1e6).toISOString().slice(0, 10),
    `"Box ${i % 40}, shelf ${i % 7}"`,
  ].join();

/** A spreadsheet as a tool. */
export const table = {
  sizes: [10_000, 100_000],
  unit: "rows",
  async measure({ reins: { api }, time }, rows) {
    const csv = ["Order,Customer,Total,Placed,Where", ...times(rows, rowOf)].join("\r\n");
    const upload = { file: "orders.csv", content: Buffer.from(csv).toString("base64") };
    await time("The preview", () => api("POST", "/previews/table", upload));
    await time("Storing it", async () =>
      api("PUT", "/tools/orders", { description: "Orders.", ...(await api("POST", "/tables", upload)) }),
    );
    const queries = {
      "One order": { order: `A-${rows - 1}` },
      "A search": { search: "muller 17" },
      "Sorting all": { sort_by: "Total", descending: true },
    };
    for (const [label, body] of Object.entries(queries)) {
      const call = async () => assert.match((await api("POST", "/tools/orders/try", { body })).content, /"Order":"A-/);
      await time(`${label}, the first time`, call);
      await time(`${label}, later`, call, 5);
    }
  },
};
