import { Refusal } from "../core/refusal";
import type { RunState } from "../core/run-state";
import { formatOf } from "../models/formats";
import { requestOf } from "../prompt/request";
import { backgroundOf } from "./background";
import type { Stores } from "./live-run";

/** The body that was sent for a step, rebuilt from the log by the code that built it. One past the last step gives a failed attempt's. */
export async function sentRequest(stores: Stores, state: RunState, step: number): Promise<object> {
  const asked = step === state.steps.length ? state.failures.at(-1) : state.steps[step];
  if (!asked) throw new Refusal("not_found", `This run has no step ${step}. Steps are counted from 0.`);
  const situation = { ...(await backgroundOf(stores, state)), run: { ...state, steps: state.steps.slice(0, step) } };
  return (await formatOf(asked.model)).bodyOf(asked.model, requestOf(situation, asked.dropped));
}
