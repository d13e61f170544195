import { z } from "zod";
import { snapshotOf } from "../catalog/freeze";
import { agentSchema } from "../core/definitions/agent";
import { name } from "../core/definitions/fields";
import type { Evaluation } from "../core/evaluation";
import { Refusal } from "../core/refusal";
import { withModel } from "../runner/fork";
import type { Stores } from "../runner/live-run";

export const variantSchema = z
  .strictObject({
    agent: name.optional().describe("Another agent's draft, such as an edited copy."),
    version: z.string().optional().describe("An earlier version of this agent, as named by a run."),
    model: name.optional(),
    protocol: agentSchema.shape.protocol.unwrap().optional(),
  })
  .describe("How it differs from the agent's draft.");

export type Variant = z.infer<typeof variantSchema>;

export async function resolveVariant(
  stores: Stores,
  own: string,
  variant: Variant,
): Promise<Evaluation["variants"][number]> {
  const { agent, version, model, protocol } = variant;
  if (version && (agent || protocol))
    throw new Refusal("invalid_input", "An earlier version has its prompt fixed, so only its model can differ.");
  if (version && !(await stores.db.snapshot.count({ where: { hash: version } })))
    throw new Refusal("not_found", `There is no version ${version}.`);
  const base =
    version ?? (await stores.snapshots.save(await snapshotOf(stores, agent ?? own, [], protocol && { protocol })));
  const hash = model ? await withModel(stores, base, model) : base;
  const snapshot = await stores.snapshots.load(hash);
  const label = [
    version ? `Version ${version.slice(0, 6)}` : (agent ?? "Draft"),
    snapshot.model.name,
    snapshot.protocol,
  ].join(" · ");
  return { label, version: hash };
}
