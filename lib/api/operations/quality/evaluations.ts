import { z } from "zod";
import { questionsOf, testsOf } from "../../../building/catalog/tests";
import { name } from "../../../core/definitions/fields";
import { type CaseResult, EVALUATION_KINDS, type Evaluation, hasPassed } from "../../../core/evaluation";
import { startEvaluation } from "../../../quality/evaluations/evaluation-job";
import { draftIfRunnable, isOutdated, resolveVariant, variantSchema } from "../../../quality/evaluations/variants";
import { readEvaluation } from "../../../store/evaluations";
import { readJobResults } from "../../../store/jobs";
import { operation, UNAUDITED } from "../../operation";
import { byId } from "../../shapes";

const LISTED = 20;

const kind = z.enum(EVALUATION_KINDS).describe("The agent's tests, or its tool-choice questions.");

const described = <Shown extends Evaluation>(more: string) =>
  z.custom<Shown>().meta({
    type: "object",
    description: `{ id, status, variants, cases, total, outcomes: { case, variant, run, problems, picked }[] }. ${more}`,
  });

const evaluation = described("An entry of `outcomes` with no problems has passed.");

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
      const { db, jobs } = context;
      const resolved = await Promise.all(variants.map((variant) => resolveVariant(context, plan.agent, variant)));
      const cases =
        plan.kind === "choice"
          ? (await questionsOf(db, plan.agent)).items.map((question) => ({ question }))
          : (await testsOf(db, plan.agent))
              .filter((test) => only?.includes(test.name) ?? true)
              .map(({ name, ...test }) => ({ name, test }));
      const draft = await draftIfRunnable(context, plan.agent);
      const id = await startEvaluation(context, { ...plan, draft, variants: resolved, cases });
      if (wait) await jobs.waitUntilEnded(id);
      return readEvaluation(db, id);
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
    .handler(async ({ input, context: { db } }) => {
      const rows = await db.evaluation.findMany({
        where: input,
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
      const found = await readEvaluation(context.db, input.id);
      return { ...found, outdated: await isOutdated(context, found) };
    }),

  stop: operation("builder", "POST /evaluations/{id}/cancel", "Stop an evaluation, and its runs that are under way")
    .meta(UNAUDITED)
    .input(byId)
    .output(evaluation)
    .handler(async ({ input: { id }, context: { db, jobs } }) => {
      await jobs.stop(id);
      return readEvaluation(db, id);
    }),
};
