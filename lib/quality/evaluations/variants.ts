import { z } from "zod";
import { agentSchema } from "../../core/definitions/agent";
import { name } from "../../core/definitions/fields";
import { invalid, ReinsError } from "../../core/errors";
import type { Evaluation } from "../../core/evaluation";
import { FIRST_PROJECT } from "../../core/projects";
import { withModel } from "../../engine/debugging/fork";
import { freeze, snapshotOf } from "../../engine/runner/freeze";
import type { Stores } from "../../store/stores";

export const variantSchema = z
  .strictObject({
    agent: name.optional().describe("Another agent's draft, such as an edited copy."),
    snapshot: z.string().optional().describe("This agent as it was: the `snapshot` of a run or of a version."),
    model: name.optional(),
    protocol: agentSchema.shape.protocol.unwrap().optional(),
  })
  .describe("How it differs from the agent's draft.");

export type Variant = z.infer<typeof variantSchema>;

/** An earlier version can be tested while the draft is broken. */
export const draftIfRunnable = (stores: Stores, agent: string): Promise<string | undefined> =>
  freeze(stores, agent).catch((error) => (error instanceof ReinsError ? undefined : Promise.reject(error)));

/** Whether the agent, or a tool or agent that it uses, has changed since. */
export const isOutdated = async (stores: Stores, { agent, draft, variants }: Evaluation): Promise<boolean> =>
  (draft ?? variants[0]?.snapshot) !== (await draftIfRunnable(stores, agent));

async function nameOfSnapshot({ db }: Stores, snapshot: string): Promise<string> {
  const { number } = (await db.version.aggregate({ where: { snapshot }, _max: { number: true } }))._max;
  return number ? `Version ${number}` : "Earlier draft";
}

const isInProject = async ({ db, catalog, snapshots }: Stores, hash: string): Promise<boolean> =>
  (await db.snapshot.count({ where: { hash } })) > 0 &&
  ((await snapshots.load(hash)).projectId ?? FIRST_PROJECT) === catalog.projectId;

export async function resolveVariant(
  stores: Stores,
  own: string,
  variant: Variant,
): Promise<Evaluation["variants"][number]> {
  const { agent, snapshot, model, protocol } = variant;
  if (snapshot && (agent || protocol))
    throw invalid("An earlier snapshot has its prompt fixed, so only its model can differ.");
  if (snapshot && !(await isInProject(stores, snapshot)))
    throw new ReinsError("not_found", `There is no snapshot ${snapshot}.`);
  const base =
    snapshot ?? (await stores.snapshots.save(await snapshotOf(stores, agent ?? own, [], protocol && { protocol })));
  const hash = model ? await withModel(stores, base, model) : base;
  const frozen = await stores.snapshots.load(hash);
  const subject = snapshot ? await nameOfSnapshot(stores, snapshot) : (agent ?? "Draft");
  const label = [subject, frozen.model.name, frozen.protocol].join(" · ");
  return { label, snapshot: hash };
}
