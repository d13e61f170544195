import { isNotFound, ReinsError } from "../../../core/errors";
import { OPEN_STATUSES } from "../../../core/run/run-state";
import type { UserKey } from "../../../core/users";
import type { RunServices } from "../../../engine/runner/runner";
import type { Prisma } from "../../../generated/prisma/client";
import type { Statement } from "../../../store/database";
import type { Stores } from "../../../store/stores";
import { eraseFromTotals } from "../../../store/totals";
import { deleteRuns } from "../deletion";
import { referenceOf, runsOfKeptTests, runsOfUser, testsKeptFrom } from "./records";

const AT_A_TIME = 500;

/** The user may send another message during a pass. */
const PASSES = 3;

const UNFINISHED = { parent: null, status: { in: OPEN_STATUSES } };

/** What erasing a user would delete, and the tests that it deletes only if asked to. */
export async function planErasure(stores: Stores, user: UserKey) {
  const { db } = stores;
  const where = runsOfUser(stores, user);
  const conversations = await db.run.groupBy({ by: ["conversation"], where: { ...where, parent: null } });
  return {
    runs: await db.run.count({ where }),
    unfinished: await db.run.count({ where: { ...where, ...UNFINISHED } }),
    conversations: conversations.length,
    tests: (await testsKeptFrom(stores, user)).map(({ agent, name }) => ({ agent, name })),
    reference: referenceOf(stores, user),
  };
}

/** Stops the runs, and deletes them with the rows that name them without a foreign key. */
async function eraseRuns({ db, runner }: RunServices, where: Prisma.RunWhereInput): Promise<void> {
  for (let pass = 0; pass < PASSES; pass++) {
    const unfinished = await db.run.findMany({ where: { ...where, ...UNFINISHED }, select: { id: true } });
    await Promise.all(
      unfinished.map(({ id }) => runner.cancel(id).catch((error) => isNotFound(error) || Promise.reject(error))),
    );
    const ids = (await db.run.findMany({ where, select: { id: true } })).map(({ id }) => id);
    // These go first. After an interruption, the runs are then still there to be found by the next attempt.
    for (let at = 0; at < ids.length; at += AT_A_TIME) {
      const ofRuns = { where: { runId: { in: ids.slice(at, at + AT_A_TIME) } } };
      await db.$transaction([db.idempotencyKey.deleteMany(ofRuns), db.openAiHistory.deleteMany(ofRuns)]);
    }
    await deleteRuns(db, where);
    if ((await db.run.count({ where })) === 0) return;
  }
  throw new ReinsError("conflict", "New runs keep starting for this user. End their access, and erase them again.");
}

/** The statements that delete what is kept about a user apart from their runs. A new table of that kind belongs here. */
async function deletingOtherRows(stores: Stores, user: UserKey, withTests: boolean): Promise<Statement[]> {
  const { db, catalog } = stores;
  const tests = withTests ? await testsKeptFrom(stores, user) : [];
  return [
    eraseFromTotals(db, catalog.projectId, user),
    ...tests.map(({ agentId, name }) => db.test.deleteMany({ where: { agentId, name } })),
  ];
}

/** Deletes everything about a user in the project, and resolves to what there was. It is safe to repeat. */
export async function eraseUser(services: RunServices, user: UserKey, withTests: boolean) {
  const plan = await planErasure(services, user);
  await eraseRuns(services, runsOfUser(services, user));
  if (withTests && plan.tests.length > 0) await eraseRuns(services, runsOfKeptTests(services, user));
  await services.db.$transaction(await deletingOtherRows(services, user, withTests));
  return plan;
}
