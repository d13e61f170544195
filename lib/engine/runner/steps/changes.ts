import { stringifyJson } from "../../../core/json/json";
import { type Call, ownSteps, type RunState } from "../../../core/run/run-state";
import { plainWordsOf } from "../../../core/text/words";
import type { Database } from "../../../store/database";
import { storedState } from "../run-setup";

const TOLD_LENGTH = 300;

/** The calls by which a run and its inner runs changed something, or may have. */
export async function changesOf(db: Database, state: RunState): Promise<Call[]> {
  const changes: Call[] = [];
  for (const call of ownSteps(state).flatMap(({ calls }) => calls)) {
    const innerRuns = [...(call.endedInnerRuns ?? []), ...(call.innerRun ? [call.innerRun] : [])];
    for (const id of innerRuns) {
      const inner = await storedState(db, id);
      if (inner) changes.push(...(await changesOf(db, inner)));
    }
    const tookEffect = call.uncertain || (call.result && !call.result.isError && !call.supplied);
    if (innerRuns.length === 0 && call.effect !== "read" && tookEffect) changes.push(call);
  }
  return changes;
}

/** A change that no person has yet decided about, and that would happen twice if it were sent again. */
export const isUndecided = ({ uncertain, effect, decided }: Call): boolean =>
  Boolean(uncertain) && effect === "change" && decided?.decision !== "deny";

/** For the model that called an agent which then failed. */
export function changesForModel(changes: Call[]): string {
  if (changes.length === 0) return "It changed nothing.";
  const short = (text: string) => (text.length > TOLD_LENGTH ? `${text.slice(0, TOLD_LENGTH).toWellFormed()}…` : text);
  const lines = changes.map(({ command, edited, uncertain, result }) => {
    const outcome = uncertain ? "may or may not have taken effect" : `succeeded: ${short(result?.content ?? "")}`;
    return `- ${command.name} ${short(stringifyJson(edited ?? command.body))} ${outcome}`;
  });
  return ["Before that it sent these changes. Do not have them made again:", ...lines].join("\n");
}

/** For a user, who is shown no inputs or results. */
export const changesForUser = (changes: Call[]): { what: string; certain: boolean }[] =>
  changes.map(({ command, uncertain }) => ({ what: plainWordsOf(command.name), certain: !uncertain }));
