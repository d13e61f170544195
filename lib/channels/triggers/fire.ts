import { isNotFound, ReinsError } from "../../core/errors";
import { stringifyJson } from "../../core/json/json";
import type { CurrentRun, GlobalServices } from "../../engine/runner/runner";
import { inProject } from "../../store/stores";
import { CHANNEL_ROLES, startTurn, type TurnRequest } from "../start-turn";
import { actorFor, type StoredTrigger } from "./store";

/** The run that a trigger started, or why it started none. */
export type Firing = { at: string; run?: string; problem?: string };

export type TriggerMessage = Pick<TurnRequest, "input" | "idempotency">;

/**
 * Runs the agent's published version, and records the firing on the trigger. `prepare` supplies the message. It is
 * called here so that a ReinsError from it is recorded too.
 */
export async function fire(
  services: GlobalServices,
  trigger: StoredTrigger,
  prepare: () => Promise<TriggerMessage>,
): Promise<CurrentRun> {
  const record = (firing: Omit<Firing, "at">) =>
    services.db.trigger.updateMany({
      where: { id: trigger.id },
      data: { last: stringifyJson({ at: new Date(), ...firing }) },
    });
  try {
    const run = await startAsTrigger(services, trigger, await prepare());
    await record({ run: run.id });
    return run;
  } catch (error) {
    if (error instanceof ReinsError) await record({ problem: error.message });
    throw error;
  }
}

/** The trigger itself is the principal, and is limited to its own agent. */
async function startAsTrigger(services: GlobalServices, trigger: StoredTrigger, message: TriggerMessage) {
  const { agentId, spec } = trigger;
  const agent = services.definitions.withId("agent", agentId);
  // Another process may have created the agent a moment ago.
  if (!agent) throw new ReinsError("unavailable", "The agent could not be found. Try again in a moment.");
  const { projectId } = agent;
  const principal = {
    ...actorFor(trigger),
    role: CHANNEL_ROLES[spec.kind],
    agentId,
    projectId,
    limitedToProject: true as const,
  };
  return startTurn(
    { ...inProject(services, projectId), principal },
    { ...message, via: spec.kind, agent: agent.name, version: "published", timeZone: spec.timeZone },
  ).catch((error) => {
    // The agent is not published. A 404 would tell a webhook's sender that the address is wrong.
    throw isNotFound(error) ? new ReinsError("conflict", error.message) : error;
  });
}
