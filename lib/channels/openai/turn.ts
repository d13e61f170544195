import { authorizedAgent } from "../../access/authorize";
import type { RequestContext } from "../../access/request-context";
import { getVersion } from "../../building/publishing/versions";
import type { CurrentRun } from "../../engine/runner/runner";
import { answerTextOf } from "../answer-text";
import { isOwnRun } from "../conversations";
import { CHANNEL_ROLES, startTurn, type TurnRequest } from "../start-turn";
import { runIdOfAttempt } from "./client-retries";
import { findRunOfHistory } from "./known-histories";
import type { CompletionRequest, Prompt } from "./request";

// The text names its run, so that the run is still found when a client shortens the history or returns weeks later.
const pollingHint = (id: string) => `Send any message to get the outcome of run ${id}.`;
const POLLING_HINT = /Send any message to get the outcome of run ([a-z0-9]+)\./g;

/** The id of the unfinished run that the last assistant message told the client to poll for. */
export const awaitedRunId = ({ history }: Prompt): string | undefined =>
  [...(history.at(-1)?.text.matchAll(POLLING_HINT) ?? [])].at(-1)?.[1];

export async function completionTextOf(context: RequestContext, run: CurrentRun): Promise<string> {
  const text = await answerTextOf(context, run);
  return run.state.ended ? text : `${text} ${pollingHint(run.id)}`;
}

/** Sent as text. After an error the hint would stay the last assistant message, and every later request would fail. */
const LOST_RUN = "That run was deleted or started with another key, so its outcome is not known here.";

const NOT_PASSED_ON = "Your message was not passed on to the agent. Send it again once this is done.";

/** The run that answers a request, and text to put before its answer. `run` is missing if the awaited run is lost. */
export type Turn = { run?: CurrentRun; preface: string };

/** A client that polls sends its message again. Running that message a second time could repeat a change. */
const isRepeat = ({ input, history }: Prompt, earlierInput?: string) =>
  input === (earlierInput ?? history.at(-2)?.text);

/** Starts a turn for the request, unless the client is only polling for an earlier run. */
export async function turnFor(context: RequestContext, request: CompletionRequest): Promise<Turn> {
  const { prompt } = request;
  const { runner, db } = context;
  const agent = await authorizedAgent(context, CHANNEL_ROLES.openai, prompt.agent);
  const awaited = awaitedRunId(prompt);
  if (!awaited)
    return { run: await start(context, request, await findRunOfHistory(context, prompt, agent.id)), preface: "" };

  // Polling may start no turn, but it too is refused once the agent is unpublished.
  await getVersion(db, agent, "published");
  if (!(await isOwnRun(context, awaited, agent.id)))
    return isRepeat(prompt)
      ? { preface: LOST_RUN }
      : { run: await start(context, request), preface: `${LOST_RUN}\n\n` };
  const run = await runner.waitUntilIdle(awaited);
  if (isRepeat(prompt, run.state.started.input)) return { run, preface: "" };
  if (!run.state.ended) return { run, preface: `${NOT_PASSED_ON}\n\n` };
  const previous = await db.run.findUnique({ where: { id: awaited }, select: { id: true, conversation: true } });
  return { run: await start(context, request, previous), preface: `${await answerTextOf(context, run)}\n\n` };
}

/** Without a `previous` run, the model gets the client's history as text. */
function start(
  context: RequestContext,
  { prompt, timeZone }: CompletionRequest,
  previous?: TurnRequest["after"] | null,
): Promise<CurrentRun> {
  const { agent, input, history } = prompt;
  return startTurn(context, {
    via: "openai",
    agent,
    version: "published",
    input,
    timeZone,
    ...(previous ? { after: previous } : history.length > 0 && { history }),
    idempotency: { key: context.header("idempotency-key"), fingerprint: prompt },
    chooseRunId: () => runIdOfAttempt(context, prompt),
  });
}
