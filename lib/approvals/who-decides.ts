import { keyMakers } from "../access/api-keys";
import type { Approvers } from "../core/definitions/approval-rule";
import { isInGroup } from "../core/projects";
import type { Principal } from "../core/roles";
import type { Actor, Started } from "../core/run/events";
import type { RunState } from "../core/run/run-state";
import { PEOPLE } from "../core/users";
import { toolNamed } from "../engine/prompt/tools/offered-tools";
import { storedState } from "../engine/runner/run-setup";
import type { GlobalServices } from "../engine/runner/runner";
import type { Database } from "../store/database";

export type Decider = Actor & Pick<Principal, "email" | "groups">;

/**
 * Whether the person in a chat may decide on a call. Its tool says so, but only staff decide on an unknown outcome, on
 * a call that a rule caught, and on a request that names its approvers.
 */
export async function isForVisitor(services: GlobalServices, state: RunState, callId: string): Promise<boolean> {
  const call = state.steps.at(-1)?.calls.find(({ id }) => id === callId);
  if (call?.asked?.reason !== "confirm") return false;
  const { inner, approvers, verdict } = call.asked;
  if (approvers || verdict?.asks === "staff") return false;
  if (inner) return isForVisitor(services, (await services.runner.read(inner.run)).state, inner.callId);
  const snapshot = await services.snapshots.load(state.started.snapshot);
  return toolNamed(snapshot, call.command.name)?.confirmedBy === "visitor";
}

/** The ids of whoever started a run, and for a fork, of whoever started its origins. */
async function startersOf(db: Database, { by, fork }: Started): Promise<string[]> {
  const origin = fork && (await storedState(db, fork.run));
  return [...(by ? [by.id] : []), ...(origin ? await startersOf(db, origin.started) : [])];
}

/** A key stands for the person who made it, since that person has seen its secret. */
async function withKeysAsMakers(db: Database, ids: string[]): Promise<string[]> {
  if (!ids.some((id) => id.startsWith("key:"))) return ids;
  const makers = await keyMakers(db);
  return ids.map((id) => {
    const maker = makers.get(id.replace(/^key:/, ""));
    return maker?.id.startsWith("user:") ? maker.id : id;
  });
}

async function isRequester(db: Database, decider: Decider, started: Started): Promise<boolean> {
  const { user } = started;
  // A user whom a key or a site vouches for gets none of a person's rights. But the same address can take one away.
  if (user?.email && user.email.toLowerCase() === decider.email?.toLowerCase()) return true;
  const signedIn = user?.issuer === PEOPLE ? [`user:${user.id}`] : [];
  const [own, ...requesters] = await withKeysAsMakers(db, [
    decider.id,
    ...signedIn,
    ...(await startersOf(db, started)),
  ]);
  return requesters.some((id) => id === own);
}

/** Why this person or key may not approve a request of this run, or undefined if they may. Denying needs no such right. */
export async function refusalOf(
  db: Database,
  decider: Decider,
  started: Started,
  { group, notRequester }: Approvers = {},
): Promise<string | undefined> {
  if (group && !isInGroup(decider.groups, group)) return `Only people in the group "${group}" may approve this call.`;
  if (notRequester && (await isRequester(db, decider, started)))
    return "Someone other than the requester must approve this call. The run acts for you, or was started by you or by a key that you made.";
  return undefined;
}
