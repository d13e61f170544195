import type { Tool } from "../../../core/definitions/tool";
import { ReinsError } from "../../../core/errors";
import type { JsonObject } from "../../../core/json/json";
import { DEFAULTS } from "../../../core/limits";
import type { Result } from "../../../core/run/events";
import type { Call, RunState } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { logger } from "../../../platform/logger";
import { inThread } from "../../../platform/threads/pool";
import { StorageError } from "../../../store/errors";
import { loadFile, saveFile } from "../../../store/files";
import type { RunLog } from "../../../store/runs/run-log";
import type { Stores } from "../../../store/stores";
import { contextWindowFor } from "../../models/price-list";
import { toolNamed } from "../../prompt/tools/offered-tools";
import { type ReadResultInput, resultIdOf } from "../../prompt/tools/read-result";
import { type Fitted, fit } from "../../tools/results/fit";
import { LONG_TEXT_TIMEOUT_MS } from "../../tools/results/long-text";
import { loadRunSetup } from "../run-setup";

/**
 * The most characters of a result that the model gets at once. By default this is at most the number of tokens in its
 * context window, so one result fills no more than about a third of the window.
 */
export async function resultLimit({ catalog }: Stores, snapshot: Snapshot, tool?: Tool): Promise<number> {
  const model = catalog.withId("model", snapshot.model.id)?.spec;
  const window = model && (await contextWindowFor(model));
  return tool?.maxResultLength ?? Math.min(DEFAULTS.maxResultLength, window ?? Infinity);
}

/** Shortens a result that is too long, and stores the whole of it before an event refers to the file. */
export const fitResult = ({ db }: Stores, log: RunLog, limit: number, result: Result): Promise<Fitted> =>
  fit(result, limit, async (text) => {
    try {
      // The run's row must exist before it can hold a file.
      await log.created();
      return await saveFile(db, Buffer.from(text), { run: log.id });
    } catch (err) {
      // The call has been made, so its result is recorded even without the file.
      logger.warn({ err, run: log.id }, "A long result could not be stored");
      return undefined;
    }
  });

const shortenedCalls = (runs: RunState[]) =>
  runs
    .flatMap(({ steps }) => steps.flatMap(({ calls }) => calls))
    .filter((call): call is Call & { file: string } => call.file !== undefined);

/** Answers ReadResult. It looks only among the calls that the model has seen, so no id opens another conversation's file. */
export async function readResult(
  stores: Stores,
  state: RunState,
  snapshot: Snapshot,
  body: JsonObject,
): Promise<Result> {
  const input = body as ReadResultInput;
  const isWanted = ({ file }: { file: string }) => resultIdOf(file) === input.result;
  let calls = shortenedCalls([state]);
  if (!calls.some(isWanted)) calls = [...shortenedCalls((await loadRunSetup(stores, state)).earlier), ...calls];
  const call = calls.findLast(isWanted);
  if (!call) {
    const latest = calls.at(-1);
    const advice = latest ? `The latest is "${resultIdOf(latest.file)}".` : "Call the tool again.";
    return {
      isError: true,
      content: `No shortened result of this conversation has the id "${input.result}". ${advice}`,
    };
  }
  try {
    const bytes = await loadFile(stores.db, call.file);
    const limit = await resultLimit(stores, snapshot, toolNamed(snapshot, call.command.name));
    const content = await inThread("readPart", { bytes, input, limit }, { timeoutMs: LONG_TEXT_TIMEOUT_MS });
    return { isError: false, content };
  } catch (error) {
    if (error instanceof ReinsError && !(error instanceof StorageError))
      return { isError: true, content: error.message };
    throw error;
  }
}
