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

export function failureOfStatus(status: number, body: string): ModelFailure {
  const said = `The provider answered ${status}: ${body.slice(0, 1000)}`;
  if (status === 401 || status === 403)
    return new ModelFailure("model_key", `The model's API key was refused. ${said}`);
  return new ModelFailure("model_error", said, status === 408 || status === 429 || status >= 500);
}
