import { z } from "zod";
import { questionsOf, testsOf } from "../../../building/catalog/tests";
import { name } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import { type CaseResult, EVALUATION_KINDS, type Evaluation, hasPassed } from "../../../core/evaluation";
import { startEvaluation } from "../../../quality/evaluations/evaluation-job";
import { draftIfRunnable, isOutdated, resolveVariant, variantSchema } from "../../../quality/evaluations/variants";
import { readEvaluation } from "../../../store/evaluations";
import { readJobResults } from "../../../store/jobs";
import { type Context, operation, UNAUDITED } from "../../operation";
import { byId } from "../../shapes";

const LISTED = 20;

const kind = z.enum(EVALUATION_KINDS).describe("The agent's tests, or its tool-choice questions.");

const described = <Shown extends Evaluation>(more: string) =>
  z.custom<Shown>().meta({
    type: "object",
    description: `{ id, status, variants, cases, total, outcomes: { case, variant, run, problems, picked }[] }. ${more}`,
  });

const evaluation = described("An entry of `outcomes` with no problems has passed.");

/** An evaluation belongs to the project of its agent. */
async function agentOfEvaluation({ db, catalog }: Context, id: string) {
  const row = await db.evaluation.findUnique({ where: { id }, select: { agentId: true } });
  const agent = catalog.withId("agent", row?.agentId);
  if (!agent) throw new ReinsError("not_found", `There is no evaluation with the id "${id}".`);
  return agent;
}

async function ownEvaluation(context: Context, id: string): Promise<Evaluation> {
  const { name } = await agentOfEvaluation(context, id);
  return { ...(await readEvaluation(context.db, id)), agent: name };
}

export const evaluations = {
  start: operation("builder", "POST /agents/{agent}/evaluations", "Run an agent's tests or questions")
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        agent: name,
        kind,
        tests: z.array(name).optional().describe("Only these tests."),
        variants: z.array(variantSchema).min(1).max(8).default([{}]),
        repeats: z.int().min(1).max(100).default(1),
        concurrency: z.int().min(1).max(200).default(8),
        wait: z.boolean().default(false).describe("Answer only once it has finished."),
      }),
    )
    .output(evaluation)
    .handler(async ({ input: { tests: only, variants, wait, ...plan }, context }) => {
      const { db, catalog, jobs } = context;
      const agentId = catalog.get("agent", plan.agent).id;
      const resolved = await Promise.all(variants.map((variant) => resolveVariant(context, plan.agent, variant)));
      const cases =
        plan.kind === "choice"
          ? (await questionsOf(db, agentId)).items.map((question) => ({ question }))
          : (await testsOf(db, agentId))
              .filter((test) => only?.includes(test.name) ?? true)
              .map(({ name, ...test }) => ({ name, test }));
      const draft = await draftIfRunnable(context, plan.agent);
      const id = await startEvaluation(context, { ...plan, draft, variants: resolved, cases });
      if (wait) await jobs.waitUntilEnded(id);
      return ownEvaluation(context, id);
    }),

  list: operation(
    "builder",
    "GET /agents/{agent}/evaluations",
    `The latest ${LISTED} evaluations of a kind, newest first`,
  )
    .input(z.object({ agent: name, kind }))
    .output(
      z.object({
        items: z.array(z.object({ id: z.string(), createdAt: z.string(), passed: z.int(), total: z.int() })),
      }),
    )
    .handler(async ({ input, context: { db, catalog } }) => {
      const rows = await db.evaluation.findMany({
        where: { agentId: catalog.find("agent", input.agent)?.id ?? "", kind: input.kind },
        omit: { data: true },
        orderBy: { id: "desc" },
        take: LISTED,
      });
      // The column is filled in only when an evaluation ends.
      for (const row of rows)
        row.passed = (await readJobResults<CaseResult>(db, row.id))?.filter(hasPassed).length ?? row.passed;
      return { items: rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() })) };
    }),

  get: operation("builder", "GET /evaluations/{id}", "Read an evaluation, finished or under way")
    .input(byId)
    .output(described<Evaluation & { outdated: boolean }>("`outdated` says that the agent has changed since."))
    .handler(async ({ input, context }) => {
      const found = await ownEvaluation(context, input.id);
      return { ...found, outdated: await isOutdated(context, found) };
    }),

  stop: operation("builder", "POST /evaluations/{id}/cancel", "Stop an evaluation, and its runs that are under way")
    .meta(UNAUDITED)
    .input(byId)
    .output(evaluation)
    .handler(async ({ input: { id }, context }) => {
      await agentOfEvaluation(context, id);
      await context.jobs.stop(id);
      return ownEvaluation(context, id);
    }),
};
