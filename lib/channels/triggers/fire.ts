import { snapshotToRun } from "../../building/publishing/versions";
import { isNotFound, ReinsError } from "../../core/errors";
import { stringifyJson } from "../../core/json/json";
import type { CurrentRun, RunServices } from "../../engine/runner/runner";
import type { Stores } from "../../store/stores";
import { actorFor, type StoredTrigger } from "./store";

/** How it went: the run that it started, or why there is none. */
export type Firing = { at: string; run?: string; problem?: string };

/**
 * Runs the published version, and notes on the trigger how that went. `prepare` supplies the message, and the run's id
 * where a repeat must find the same run. What it refuses is noted too.
 */
export async function fire(
  services: RunServices,
  trigger: StoredTrigger,
  prepare: () => Promise<{ input: string; id?: string }>,
): Promise<CurrentRun> {
  const { kind: via, timeZone } = trigger.spec;
  const note = (firing: Omit<Firing, "at">) =>
    services.db.trigger.updateMany({
      where: { id: trigger.id },
      data: { last: stringifyJson({ at: new Date(), ...firing }) },
    });
  try {
    const request = { ...(await prepare()), ...(await publishedFor(services, trigger)) };
    const run = await services.runner.start({ ...request, timeZone, via, by: actorFor(trigger) }, false);
    await note({ run: run.id });
    return run;
  } catch (error) {
    if (error instanceof ReinsError) await note({ problem: error.message });
    throw error;
  }
}

async function publishedFor(stores: Stores, { agentId }: StoredTrigger) {
  const agent = stores.catalog.withId("agent", agentId);
  // Another process may have created it a moment ago.
  if (!agent) throw new ReinsError("unavailable", "The agent could not be found. Try again in a moment.");
  return snapshotToRun(stores, { role: "operator" }, agent.name, "published").catch((error) => {
    // To a sender, a 404 would say that the address is wrong.
    throw isNotFound(error) ? new ReinsError("conflict", error.message) : error;
  });
}
