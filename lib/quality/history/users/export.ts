import { setImmediate as nextTurn } from "node:timers/promises";
import { isNotFound } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { foldAll } from "../../../core/run/fold";
import { answerOrErrorOf, statusOf } from "../../../core/run/run-state";
import type { UserKey } from "../../../core/users";
import type { Prisma } from "../../../generated/prisma/client";
import type { Database } from "../../../store/database";
import { loadFile } from "../../../store/files";
import { readRun } from "../../../store/runs/run-rows";
import type { Stores } from "../../../store/stores";
import { runsOfUser, testsKeptFrom } from "./records";

async function wholeRun(db: Database, id: string) {
  const { agent, events } = await readRun(db, id);
  const state = foldAll(events);
  const { conversation, parent, at, input } = state.started;
  const files = [];
  for (const { fileId } of await db.runFile.findMany({ where: { runId: id } }))
    files.push({ id: fileId, base64: (await loadFile(db, fileId)).toString("base64") });
  return {
    id,
    agent,
    conversation,
    parent,
    createdAt: new Date(at).toISOString(),
    status: statusOf(state),
    input,
    outcome: answerOrErrorOf(state),
    events,
    files,
  };
}

/** Each run, followed by its inner runs. Only one is in memory at a time. */
async function* wholeRuns(db: Database, where: Prisma.RunWhereInput): AsyncGenerator<object> {
  for (const { id } of await db.run.findMany({ where, select: { id: true }, orderBy: { createdAt: "asc" } })) {
    try {
      yield await wholeRun(db, id);
    } catch (error) {
      // Retention may delete a run during the download.
      if (!isNotFound(error)) throw error;
    }
    yield* wholeRuns(db, { parent: id });
    // SQLite blocks the event loop while it works, so this lets runs continue in between.
    await nextTurn();
  }
}

/** Everything about a user in the project, as the pieces of one JSON document. */
export async function* exportUser(stores: Stores, user: UserKey): AsyncGenerator<string> {
  const tests = (await testsKeptFrom(stores, user)).map(({ agent, name, test }) => ({ agent, name, ...test }));
  yield `{"user":${stringifyJson(user)},\n"tests":${stringifyJson(tests, 2)},\n"runs":[`;
  let separator = "\n";
  for await (const run of wholeRuns(stores.db, { ...runsOfUser(stores, user), parent: null })) {
    yield separator + stringifyJson(run, 2);
    separator = ",\n";
  }
  yield "\n]}\n";
}
