import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "../../test/support/own-server";
import { digestOf } from "./idempotency";
import { openSqlite } from "./sqlite/open";
import { deleteOldTotals, eraseFromTotals } from "./totals";

vi.mock("../platform/package-root", () => ({ PACKAGE_ROOT: process.cwd() }));

test("erasing takes one user's rows in one project, and tidying takes rows past the longest period", async () => {
  const db = await openSqlite(join(temporaryFolder(), "reins.db"));
  onTestFinished(() => db.$disconnect());
  await db.project.create({ data: { id: "other", name: "Other" } });
  const row = (runId, projectId, issuer, days) => ({
    ...{ runId, projectId, callId: "c", total: "t", amount: 1 },
    user: digestOf([issuer, "7"]),
    at: new Date(Date.now() - days * 86_400_000),
  });
  await db.countedCall.createMany({
    data: [
      row("erased", "first", "site:a", 0),
      row("of another issuer", "first", "site:b", 365),
      row("of another project", "other", "site:a", 0),
      row("old", "first", "site:b", 367),
    ],
  });
  await db.$transaction([eraseFromTotals(db, "first", { issuer: "site:a", id: "7" }), deleteOldTotals(db)]);
  const left = await db.countedCall.findMany({ orderBy: { runId: "asc" } });
  expect(left.map(({ runId }) => runId)).toEqual(["of another issuer", "of another project"]);
});
