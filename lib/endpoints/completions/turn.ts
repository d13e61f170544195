import type { Context } from "../../api/operation";
import { isConflict } from "../../core/refusal";
import { actorOf } from "../../core/roles";
import { runnable } from "../../publishing/versions";
import type { NewRun, RunAt } from "../../runner/runner";
import { isOwnRun, lastRunOf, outcomeText } from "../outcome";
import { runIdOfAttempt } from "./attempts";
import { recall } from "./memory";
import type { CompletionRequest, Prompt } from "./request";

// The reply itself names its run, so it is still found when a client shortens the history, or comes back weeks later.
const invitation = (id: string) => `Send any message to get the outcome of run ${id}.`;
const INVITATION = /Send any message to get the outcome of run ([a-z0-9]+)\./g;

/** The run whose outcome the last reply promised. A message after such a reply only asks for that outcome. */
export const awaitedBy = ({ history }: Prompt): string | undefined =>
  [...(history.at(-1)?.text.matchAll(INVITATION) ?? [])].at(-1)?.[1];

export function replyText({ principal }: Context, run: RunAt): string {
  const text = outcomeText(principal, run);
  return run.state.ended ? text : `${text} ${invitation(run.id)}`;
}

/** A text and not an error, since the promise would stay the last reply and every later message would fail too. */
export const LOST_RUN = "That run was deleted or started with another key, so its outcome is not known here.";

/** The run that answers a request, started now unless it exists. Nothing if the awaited run cannot be shown. */
export async function runFor(context: Context, { prompt, timeZone }: CompletionRequest): Promise<RunAt | undefined> {
  const { principal, runner } = context;
  const made = await runnable(context, principal, prompt.agent, "published");
  const awaited = awaitedBy(prompt);
  if (awaited) return (await isOwnRun(context, awaited)) ? runner.read(awaited) : undefined;

  const { input, history } = prompt;
  const id = await runIdOfAttempt(context, prompt);
  const run: NewRun = { ...made, id, input, timeZone, via: "openai", by: actorOf(principal) };
  const previous = await recall(context, prompt);
  if (!previous) return runner.start({ ...run, history: history.length > 0 ? history : undefined }, false);

  // A regenerated or edited message branches off, as does one that another request overtook.
  const { conversation } = previous;
  const branch = () => runner.start({ ...run, previous: previous.id }, false);
  if ((await lastRunOf(context, conversation))?.id !== previous.id) return branch();
  return runner
    .start({ ...run, previous: previous.id, conversation }, false)
    .catch((error) => (isConflict(error) ? branch() : Promise.reject(error)));
}
