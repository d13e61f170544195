import { ReinsError } from "../../core/errors";
import type { RequestSettings } from "../../core/run/events";
import { REQUEST_VERSION } from "../../core/run/model-request";
import { awaitsReply, type RunState } from "../../core/run/run-state";
import type { Stores } from "../../store/stores";
import { clientFor } from "../models/client";
import { requestOf } from "../prompt/request";
import { loadRunSetup, storedState } from "../runner/run-setup";

const cannotRebuild = (cause: string) =>
  new ReinsError("not_found", `This request cannot be shown as it was sent, because ${cause} has been deleted.`);

/**
 * The body that was sent for a step, rebuilt from the log by the code that built it. The step after the last
 * one gives the request of a failed attempt, or the request that a person has to answer as the model.
 */
export async function sentRequest(stores: Stores, state: RunState, step: number): Promise<object> {
  const { fork } = state.started;
  if (fork && step < fork.keep) {
    const origin = await storedState(stores.db, fork.run);
    if (!origin) throw cannotRebuild("the run that this step was copied from");
    return sentRequest(stores, origin, step);
  }

  const setup = await loadRunSetup(stores, state);
  if ((setup.earlier[0] ?? state).started.previous) throw cannotRebuild("an earlier run of the conversation");
  let asked: RequestSettings | undefined = step === state.steps.length ? state.failures.at(-1) : state.steps[step];
  if (step === state.steps.length && awaitsReply(state)) {
    const { name, spec } = stores.catalog.resolve("model", setup.snapshot.model);
    asked = { model: { name, ...spec }, requestVersion: REQUEST_VERSION };
  }
  if (!asked) throw new ReinsError("not_found", `This run has no step ${step}. Steps are counted from 0.`);
  const source = { ...setup, run: { ...state, steps: state.steps.slice(0, step) } };
  return (await clientFor(asked.model)).bodyOf(asked.model, requestOf(source, asked));
}
