import { z } from "zod";
import { checkTest, savingTest, testsOf } from "../../../building/catalog/tests";
import { name } from "../../../core/definitions/fields";
import { type Test, testSchema } from "../../../core/definitions/test";
import { ReinsError } from "../../../core/errors";
import { parseJson, stringifyJson } from "../../../core/json/json";
import { uniqueName } from "../../../core/text/unique-name";
import { agentOfRun } from "../../../engine/runner/new-log";
import { testFromRun } from "../../../quality/evaluations/test-from-run";
import type { Database } from "../../../store/database";
import type { Stores } from "../../../store/stores";
import { operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { byId } from "../../shapes";
import { stamp, stampOnSave } from "../building/definitions";

const NAME_LENGTH = 80;

const place = z.object({ agent: name, name });

const storedTest = testSchema.extend(stamp).omit({ id: true });

async function stored({ db, catalog }: Stores, { agent, name }: z.infer<typeof place>) {
  const agentId = catalog.find("agent", agent)?.id ?? "";
  const row = await db.test.findUnique({ where: { agentId_name: { agentId, name } } });
  if (!row) throw new ReinsError("not_found", `${agent} has no test named "${name}".`);
  return { name, revision: row.revision, updatedAt: row.updatedAt.toISOString(), ...parseJson<Test>(row.spec) };
}

/** Makes a test's name from the message, and adds a number if the agent already has a test with that name. */
async function freeName(db: Database, agentId: string, input: string): Promise<string> {
  const oneLine = input.replace(/[/\\\p{Cc}\p{Cs}\s]+/gu, " ");
  const name = [...oneLine].slice(0, NAME_LENGTH).join("").trim().replace(/^\.*$/, "Test").normalize();
  const taken = new Set(
    (await db.test.findMany({ where: { agentId }, select: { name: true } })).map((test) => test.name),
  );
  return uniqueName(name, (candidate) => taken.has(candidate));
}

export const tests = {
  list: operation("builder", "GET /agents/{agent}/tests", "List an agent's tests")
    .input(z.object({ agent: name, ...paging }))
    .output(pageSchema(z.object({ name, input: z.string(), updatedAt: stamp.updatedAt })))
    .handler(async ({ input, context: { db, catalog } }) =>
      pageOf(await testsOf(db, catalog.get("agent", input.agent).id), input, (test) => test),
    ),

  get: operation("builder", "GET /agents/{agent}/tests/{name}", "Read a test")
    .input(place)
    .output(storedTest)
    .handler(({ input, context }) => stored(context, input)),

  save: operation("builder", "PUT /agents/{agent}/tests/{name}", "Create or replace a test")
    .input(testSchema.extend({ ...stampOnSave, agent: name }))
    .output(storedTest)
    .handler(async ({ input: { id, agent, name, revision, updatedAt, ...test }, context }) => {
      const { db, catalog } = context;
      const agentId = catalog.get("agent", agent).id;
      await checkTest(catalog, test);
      await db.$transaction(async (transaction) => {
        // Writing first locks the row, so that two processes cannot both replace one revision. An error rolls the write back.
        const replaced = (await savingTest(transaction, agentId, name, test)).revision - 1;
        if (revision === 0 && replaced > 0)
          throw new ReinsError("conflict", `${agent} already has a test named "${name}".`);
        if (revision && revision !== replaced)
          throw new ReinsError("edited_elsewhere", `"${name}" was changed elsewhere since you opened it.`);
      });
      return stored(context, { agent, name });
    }),

  remove: operation("builder", "DELETE /agents/{agent}/tests/{name}", "Delete a test")
    .input(place)
    .handler(async ({ input, context }) => {
      const { name } = await stored(context, input);
      await context.db.test.deleteMany({ where: { agentId: context.catalog.get("agent", input.agent).id, name } });
    }),

  fromRun: operation("builder", "POST /runs/{id}/tests", "Keep a run as a test, with its results as mocks")
    .input(byId)
    .output(place)
    .handler(async ({ input: { id }, context }) => {
      const { db, runner, catalog } = context;
      const { state } = await runner.read(id);
      if (!state.ended) throw new ReinsError("conflict", "The run has not ended, so its results are not all recorded.");
      const agent = agentOfRun(catalog, (await db.run.findUniqueOrThrow({ where: { id } })).agentId);
      const test = { agentId: agent.id, name: await freeName(db, agent.id, state.started.input) };
      await db.test.create({ data: { ...test, revision: 1, spec: stringifyJson(await testFromRun(context, state)) } });
      return { agent: agent.name, name: test.name };
    }),
};
