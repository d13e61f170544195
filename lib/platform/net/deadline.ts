export class TimedOut extends Error {
  constructor(ms: number) {
    super(`it timed out after ${ms / 1000} s.`);
  }
}

/**
 * Runs `work` with a new signal, which aborts when `outer` does or at the deadline. The promise rejects at that moment,
 * even if the work ignores the signal. Listeners that the work leaves on the new signal do not pile up on `outer`.
 */
export async function withDeadline<Value>(
  ms: number | undefined,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  outer.throwIfAborted();
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let onAbort = () => {};
  try {
    return await new Promise((resolve, reject) => {
      const giveUp = (reason: unknown) => {
        reject(reason);
        controller.abort(reason);
      };
      onAbort = () => giveUp(outer.reason);
      outer.addEventListener("abort", onAbort);
      if (ms !== undefined) timer = setTimeout(() => giveUp(new TimedOut(ms)), ms);
      work(controller.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", onAbort);
  }
}
