/** Why a model gave no reply. `context_overflow` makes the runner try again with less history. */
export class ModelFailure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly retryable = false,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** The provider could not parse a call that the model wrote. The model is asked to repair it, as for any bad reply. */
export class MalformedCall extends ModelFailure {
  constructor(
    problem: string,
    readonly written: string,
  ) {
    super("model_bad_call", problem);
  }
}

/** The provider rejected an option that Reins added itself, so the next request is sent without that option. */
export const SCHEMA_REFUSED = "model_schema_refused";
export const SUMMARIES_REFUSED = "model_summaries_refused";

export const stalled = (ms: number): ModelFailure =>
  new ModelFailure("model_stalled", `The model wrote nothing for ${ms / 1000} s.`, true);

export const withheld = (reason = "The provider's content filter withheld the reply."): ModelFailure =>
  new ModelFailure("model_refused", `The model declined to answer. ${reason}`);

export const brokenOff = (reason: string): ModelFailure =>
  new ModelFailure("model_cut_off", `The provider broke off the reply: ${reason}.`, true);
