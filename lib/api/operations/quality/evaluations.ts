import { z } from "zod";
import { questionsOf, testsOf } from "../../../building/catalog/tests";
import { name } from "../../../core/definitions/fields";
import { EVALUATION_KINDS, type Evaluation } from "../../../core/evaluation";
import { caseOfQuestion, caseOfTest } from "../../../quality/evaluations/cases";
import { draftIfRunnable, isOutdated, resolveVariant, variantSchema } from "../../../quality/evaluations/variants";
import { operation, UNAUDITED } from "../../operation";
import { byId } from "../../shapes";

const LISTED = 20;

const kind = z.enum(EVALUATION_KINDS).describe("The agent's tests, or its tool-choice questions.");

const described = <Shown extends Evaluation>(more: string) =>
  z.custom<Shown>().meta({
    type: "object",
    description: `{ id, status, variants, cases, total, outcomes: { case, variant, run, problems, picked }[] }. ${more}`,
  });

const evaluation = described("An outcome with no problems has passed.");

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
      const { db, evaluator } = context;
      const resolved = await Promise.all(variants.map((variant) => resolveVariant(context, plan.agent, variant)));
      const cases =
        plan.kind === "choice"
          ? (await questionsOf(db, plan.agent)).items.map((question) => caseOfQuestion(context, question))
          : (await testsOf(db, plan.agent))
              .filter((test) => only?.includes(test.name) ?? true)
              .map((test) => caseOfTest(context, test.name, test));
      return evaluator.start(
        { ...plan, draft: await draftIfRunnable(context, plan.agent), variants: resolved, cases },
        wait,
      );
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
      return { items: rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() })) };
    }),

  get: operation("builder", "GET /evaluations/{id}", "Read an evaluation, finished or under way")
    .input(byId)
    .output(described<Evaluation & { outdated: boolean }>("`outdated` says that the agent has changed since."))
    .handler(async ({ input, context }) => {
      const found = await context.evaluator.get(input.id);
      return { ...found, outdated: await isOutdated(context, found) };
    }),

  stop: operation("builder", "POST /evaluations/{id}/cancel", "Stop an evaluation, and its runs that are under way")
    .meta(UNAUDITED)
    .input(byId)
    .output(evaluation)
    .handler(({ input, context }) => context.evaluator.stop(input.id)),
};
