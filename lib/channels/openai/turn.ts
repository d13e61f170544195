import type { Context } from "../../api/operation";
import { agentFor, snapshotToRun } from "../../building/publishing/versions";
import { isConflict } from "../../core/errors";
import { actorOf } from "../../core/roles";
import type { CurrentRun, NewRun } from "../../engine/runner/runner";
import { isOwnRun, lastRunOf, replyTextOf } from "../reply-text";
import { runIdOfAttempt } from "./attempts";
import { recall } from "./memory";
import type { CompletionRequest, Prompt } from "./request";

// The reply itself names its run, so it is still found when a client shortens the history, or comes back weeks later.
const invitation = (id: string) => `Send any message to get the outcome of run ${id}.`;
const INVITATION = /Send any message to get the outcome of run ([a-z0-9]+)\./g;

/** The run whose outcome the last reply promised. */
export const awaitedBy = ({ history }: Prompt): string | undefined =>
  [...(history.at(-1)?.text.matchAll(INVITATION) ?? [])].at(-1)?.[1];

export async function replyText(context: Context, run: CurrentRun): Promise<string> {
  const text = await replyTextOf(context, run);
  return run.state.ended ? text : `${text} ${invitation(run.id)}`;
}

/** A text and not an error, since the promise would stay the last reply and every later message would fail too. */
const LOST_RUN = "That run was deleted or started with another key, so its outcome is not known here.";

const NOT_PASSED_ON = "Your message was not passed on to the agent. Send it again once this is done.";

/** The run that answers a request, and what its reply begins with. There is no run if the awaited one cannot be shown. */
export type Turn = { run?: CurrentRun; preface: string };

/** A client that polls sends its request again, and running that a second time could repeat a change. */
const isRepeat = ({ input, history }: Prompt, asked?: string) => input === (asked ?? history.at(-2)?.text);

export async function turnFor(context: Context, request: CompletionRequest): Promise<Turn> {
  const { prompt } = request;
  const { principal, runner, catalog, db } = context;
  const made = await snapshotToRun(context, principal, prompt.agent, "published");
  const agentId = agentFor(catalog, principal, prompt.agent).id;
  const awaited = awaitedBy(prompt);
  if (!awaited)
    return { run: await start(context, request, made, await recall(context, prompt, agentId)), preface: "" };

  if (!(await isOwnRun(context, awaited, agentId)))
    return isRepeat(prompt)
      ? { preface: LOST_RUN }
      : { run: await start(context, request, made), preface: `${LOST_RUN}\n\n` };
  const run = await runner.waitUntilIdle(awaited);
  if (isRepeat(prompt, run.state.started.input)) return { run, preface: "" };
  if (!run.state.ended) return { run, preface: `${NOT_PASSED_ON}\n\n` };
  const previous = await db.run.findUnique({ where: { id: awaited }, select: { id: true, conversation: true } });
  return { run: await start(context, request, made, previous), preface: `${await replyTextOf(context, run)}\n\n` };
}

/** Starts the request's run, unless it exists. Without a `previous` run, the model gets the client's history as text. */
async function start(
  context: Context,
  { prompt, timeZone }: CompletionRequest,
  made: Pick<NewRun, "snapshot" | "version">,
  previous?: { id: string; conversation: string } | null,
): Promise<CurrentRun> {
  const { principal, runner } = context;
  const { input, history } = prompt;
  const id = await runIdOfAttempt(context, prompt);
  const run: NewRun = { ...made, id, input, timeZone, via: "openai", by: actorOf(principal) };
  if (!previous) return runner.start({ ...run, history: history.length > 0 ? history : undefined }, false);

  // A regenerated or edited message branches off, as does one that another request overtook.
  const { conversation } = previous;
  const branch = () => runner.start({ ...run, previous: previous.id }, false);
  if ((await lastRunOf(context, conversation))?.id !== previous.id) return branch();
  return runner
    .start({ ...run, previous: previous.id, conversation }, false)
    .catch((error) => (isConflict(error) ? branch() : Promise.reject(error)));
}
