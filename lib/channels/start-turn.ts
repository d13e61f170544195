import { authorize, authorizedAgent, isAuthorized } from "../access/authorize";
import { getVersion } from "../building/publishing/versions";
import type { VersionName } from "../core/definitions/version";
import { isConflict } from "../core/errors";
import { FIRST_PROJECT } from "../core/projects";
import { actorOf, type Principal, type Rank } from "../core/roles";
import type { Via } from "../core/run/events";
import type { UserDetails } from "../core/users";
import { freeze } from "../engine/runner/freeze";
import type { CurrentRun, NewRun, RunServices } from "../engine/runner/runner";
import { checkFaults } from "../engine/runner/steps/rehearsal";
import type { Entry } from "../store/definitions/entry";
import { runIdFor, runOfKey } from "../store/idempotency";
import { hasChatLimits, withinChatLimits } from "./chat/limits";
import { checkConversation, lastRunOf } from "./conversations";
import { userOfTurn } from "./turn-user";

/** The least role that may start a turn through each channel. */
export const CHANNEL_ROLES = {
  playground: "operator",
  api: "operator",
  chat: "visitor",
  openai: "chat",
  mcp: "chat",
  webhook: "chat",
  schedule: "chat",
} as const satisfies Record<Via, Rank>;

/** `address` is the client's IP address. A trigger has none. */
type TurnContext = RunServices & { principal: Principal; address?(): string };

type RunFields = "input" | "timeZone" | "conversation" | "history" | "context" | "tokens" | "faults" | "byHand";

export type TurnRequest = Pick<NewRun, RunFields> & {
  via: Via;
  /** The agent's name, or a former name. */
  agent: string;
  /** With undefined, builders get the draft and everyone else gets the published version. */
  version: VersionName | undefined;
  /** The user that the caller names. Without one, the turn acts for the principal, if that is a user. */
  user?: UserDetails;
  /** A request that repeats a key gets the earlier run. It is rejected if its fingerprint differs. */
  idempotency?: { key: string | undefined; fingerprint: unknown };
  /** Chooses the run's id when there is no idempotency key, for a channel that detects retries in another way. */
  chooseRunId?(): Promise<string>;
  /** In place of `conversation`: the run to continue from. If later runs follow it, the turn starts a branch. */
  after?: { id: string; conversation: string };
  /** Resolves only when the run is idle. */
  wait?: boolean;
};

/** Starts one turn of a conversation. Every channel calls this, and keeps only its protocol to itself. */
export async function startTurn(context: TurnContext, request: TurnRequest): Promise<CurrentRun> {
  const { agent: name, version, user: named, idempotency, chooseRunId, after, wait = false, ...fields } = request;
  const { db, principal, runner, snapshots } = context;
  const { via, conversation, faults, byHand } = fields;

  const agent = await authorizedAgent(context, CHANNEL_ROLES[via], name);
  const chosen = await chooseVersion(context, agent, request);
  const user = await userOfTurn(context, named);
  if (faults || byHand) await authorize(context, "builder", { agent: name }, "Rehearsing needs the builder role.");
  if (faults) checkFaults(faults, await snapshots.load(chosen.snapshot));
  if (conversation) await checkConversation(context, via, agent.id, conversation);

  const key = idempotency?.key;
  // A person can send the same request to two projects. Keys from before there were projects have the plain form.
  const { projectId } = principal;
  const fingerprint = projectId === FIRST_PROJECT ? idempotency?.fingerprint : [projectId, idempotency?.fingerprint];
  async function start(waitUntilIdle: boolean) {
    const run: NewRun = {
      ...fields,
      ...chosen,
      id: key ? await runIdFor(db, principal, key, fingerprint) : await chooseRunId?.(),
      by: actorOf(principal),
      user,
      asksBeforeChanges: byHand ? "by-hand" : undefined,
    };
    return after ? startAfter(context, after, run, waitUntilIdle) : runner.start(run, waitUntilIdle);
  }
  if (!hasChatLimits(principal)) return start(wait);

  // A repeated request starts nothing, so it does not count toward the limits.
  const earlierId = key && (await runOfKey(db, principal, key, fingerprint));
  const run = earlierId
    ? await runner.read(earlierId)
    : await withinChatLimits(context, { kind: "message", length: fields.input.length }, () => start(false));
  return wait ? runner.waitUntilIdle(run.id) : run;
}

/** Only builders may run the draft, or a version that was withdrawn. */
async function chooseVersion(
  context: TurnContext,
  agent: Entry<"agent">,
  { agent: name, version }: TurnRequest,
): Promise<Pick<NewRun, "snapshot" | "version">> {
  const resource = { agent: name };
  const wanted = version ?? ((await isAuthorized(context, "builder", resource)) ? "draft" : "published");
  if (wanted === "draft") {
    await authorize(context, "builder", resource, "Running the draft needs the builder role. Leave out `version`.");
    return { snapshot: await freeze(context, agent.name) };
  }
  const { snapshot, number, withdrawn } = await getVersion(context.db, agent, wanted);
  if (withdrawn) await authorize(context, "builder", resource, `Version ${number} of ${name} was withdrawn.`);
  return { snapshot, version: number };
}

/** The conversation has moved on if the user edited or regenerated a message, or if another request came first. */
async function startAfter(
  { db, runner }: TurnContext,
  { id: previous, conversation }: NonNullable<TurnRequest["after"]>,
  run: NewRun,
  wait: boolean,
): Promise<CurrentRun> {
  const startBranch = () => runner.start({ ...run, previous }, wait);
  if ((await lastRunOf(db, conversation))?.id !== previous) return startBranch();
  return runner
    .start({ ...run, previous, conversation }, wait)
    .catch((error) => (isConflict(error) ? startBranch() : Promise.reject(error)));
}
