import { parseJson, stringifyJson } from "../../../core/json/json";
import type { Result } from "../../../core/run/events";
import { bodyOf, type Call } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { StorageError } from "../../../store/errors";
import { readRun } from "../../../store/runs/run-rows";
import type { Stores } from "../../../store/stores";
import { definitionsOf, describable } from "../../prompt/tools/definitions";
import { wireNameOf } from "../../prompt/tools/names";
import { toolNamed } from "../../prompt/tools/offered-tools";
import { READ_RESULT } from "../../prompt/tools/read-result";
import { SEARCH_RESULTS, searchTools } from "../../prompt/tools/tool-search";
import { type ExecuteOptions, execute } from "../../tools/execute";
import type { LiveRun } from "../live-run";
import type { Outcome } from "../unsaved-outcomes";
import { approvalRequestFor } from "./approval-request";
import { askAgent } from "./ask-agent";
import { callKey, type InnerRuns, innerRunOf } from "./inner-run";
import { fitResult, readResult, resultLimit } from "./long-results";
import { lookupsFor } from "./lookups";
import { simulateFault } from "./rehearsal";
import { stopwatch } from "./stopwatch";

/** Well under the time after which other workers take over the runs of a worker that does not respond. */
const STALL_MS = 3000;

/** Makes one validated and approved call, and appends its result, or an approval request if its outcome is unknown. */
export async function makeCall(
  stores: Stores,
  inner: InnerRuns,
  run: LiveRun,
  snapshot: Snapshot,
  call: Call,
): Promise<void> {
  const { log } = run;
  const callId = call.id;
  const tool = toolNamed(snapshot, call.command.name);
  if (!tool)
    return log.append({ type: "call-finished", callId, ...(await answerBuiltIn(stores, run, snapshot, call)) });

  const changes = call.effect !== "read";
  const key = callKey(log.id, callId);
  const { faults = {} } = log.state.started;
  const fault = Object.hasOwn(faults, tool.name) ? faults[tool.name] : undefined;
  const innerRun = !fault && tool.inner && "snapshot" in tool.inner ? innerRunOf(log.id, call) : undefined;
  log.append({ type: "call-started", callId, innerRun });
  if (changes) await commitBeforeSending(stores, run);

  const elapsed = stopwatch();
  const signal = changes ? run.changeSignal : run.signal;
  let fromAgent: Awaited<ReturnType<typeof askAgent>> | undefined;
  let storageFailure: StorageError | undefined;
  const options: ExecuteOptions = {
    signal,
    idempotencyKey: key,
    ...lookupsFor(stores.catalog, tool),
    caller: {
      user: log.state.started.user,
      context: log.state.started.context,
      tokens: log.callerTokens ? parseJson(stores.vault.open(log.callerTokens)) : undefined,
    },
    async askAgent(input) {
      const innerCall = { id: innerRun ?? key, parent: log, tool, call, input };
      fromAgent = await askAgent(stores, inner, snapshot, innerCall).catch((error) => {
        if (error instanceof StorageError) storageFailure = error;
        throw error;
      });
      return fromAgent;
    },
  };
  // askAgent enforces an agent's timeout itself.
  const { result, exchange, unanswered } = await (fault
    ? simulateFault(fault, tool)
    : execute(innerRun ? { ...tool, timeoutMs: undefined } : tool, bodyOf(call), options));
  if (storageFailure) throw storageFailure;
  // The call was interrupted. It stays "started" in the log, and `next` decides what to do when the run resumes.
  if (unanswered && signal.aborted) return;
  if (unanswered && innerRun) await inner.cancel(innerRun);

  const isUnknown = fromAgent?.undecided || (unanswered && (call.effect === "change" || innerRun));
  const question = isUnknown
    ? {
        ...approvalRequestFor(stores.catalog, snapshot, log.state.started, call, {
          reason: "outcome-unknown",
          text: result.content,
        }),
        restartsAgent: Boolean(innerRun) || undefined,
      }
    : fromAgent?.question;

  const ms = elapsed();
  const fitted = question
    ? { result }
    : await fitResult(stores, log, await resultLimit(stores, snapshot, tool), result);
  const outcome: Outcome = question
    ? { type: "confirmation-asked", callId, question, exchange }
    : {
        type: "call-finished",
        callId,
        result: withRemarks(call, fitted.result),
        file: fitted.file,
        exchange,
        ms,
        spent: fromAgent?.spent,
        uncertain: (changes && unanswered && !fault) || undefined,
        supplied: fault && "rehearsal",
      };
  if (!changes) return log.append(outcome);
  try {
    log.append(outcome);
    await log.committed();
  } catch (error) {
    run.unsavedOutcomes.push(outcome);
    throw error;
  }
}

async function answerBuiltIn(stores: Stores, { log }: LiveRun, snapshot: Snapshot, call: Call) {
  return call.command.name === READ_RESULT.name
    ? { result: await readResult(stores, log.state, snapshot, bodyOf(call)) }
    : findTools(snapshot, String(bodyOf(call).query));
}

/** If the commit stalled, another worker may have taken over and asked a person. Then this one must not send the change. */
async function commitBeforeSending({ db }: Stores, { log }: LiveRun): Promise<void> {
  let elapsed = stopwatch();
  await log.committed();
  while (db.shared && elapsed() > STALL_MS) {
    elapsed = stopwatch();
    const { events } = await readRun(db, log.id);
    log.noteStoredEvent(events.length - 1);
    await log.committed();
  }
}

/** The model is told about a person's edit. Otherwise it would report what it asked for, and not what was done. */
function withRemarks({ edited, decided, asked }: Call, result: Result): Result {
  const remarks = [
    edited && `A person changed the input before approving. The call ran with: ${stringifyJson(edited)}`,
    decided?.note && !asked?.inner && `The person who approved it noted: ${decided.note}`,
    asked?.reason === "outcome-unknown" &&
      !asked.inner &&
      result.isError &&
      "An earlier attempt at this call got no answer, and may have taken effect. Do not repeat it: check, or tell the user.",
  ].filter(Boolean);
  return remarks.length > 0 ? { ...result, content: `${remarks.join("\n")}\nResult: ${result.content}` } : result;
}

export async function findTools(
  { tools, protocol }: Snapshot,
  query: string,
): Promise<{ result: Result; found: string[] }> {
  const best = searchTools(tools, query).slice(0, SEARCH_RESULTS);
  const content =
    protocol === "command"
      ? (await definitionsOf(best.map(describable))).join("\n\n")
      : best.map(({ name }) => `You can now call ${wireNameOf(name)}.`).join("\n");
  return {
    result: { isError: false, content: content || "No tool matches. Try other words." },
    found: best.map(({ name }) => name),
  };
}
