import { text } from "node:stream/consumers";
import type { Inputs } from "../../api/client";
import { invalid, messageOf } from "../../core/errors";
import { stringifyJson } from "../../core/json/json";
import { type PendingApproval, pendingApprovals, statusOf } from "../../core/run/run-state";
import { EXIT } from "../exit-codes";
import { print, printStatus } from "../output";
import { ask, showApprovalRequest } from "./ask";
import { type ClientOptions, connect, type Server } from "./connect";
import { follow } from "./follow";
import { narrate } from "./narrate";

type Options = ClientOptions &
  Pick<Inputs["runs"]["start"], "version" | "conversation"> & {
    wait?: boolean;
    json?: boolean;
    quiet?: boolean;
  };

async function messageIn(words: string[]): Promise<string> {
  const given = words.join(" ");
  if (given !== "" && given !== "-") return given;
  if (given === "" && process.stdin.isTTY) throw invalid("Give a message after the agent's name, or pipe one in.");
  return (await text(process.stdin)).trimEnd();
}

/** Shows a run's steps and asks for decisions, until the run ends or is left waiting. */
async function watchRun(server: Server, id: string, { wait, quiet }: Options, interrupted: AbortSignal): Promise<void> {
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  let open: { seq: number; obsolete: AbortController } | undefined;
  return new Promise((leave, fail) => {
    async function askForDecision(request: PendingApproval, obsolete: AbortSignal): Promise<void> {
      const { callId, seq } = request;
      if (canAsk) {
        const answered = await ask(
          request,
          (decision) => server.api.runs.decide({ id, callId, seq, ...decision }),
          obsolete,
        );
        return answered ? undefined : leave();
      }
      showApprovalRequest(request);
      if (wait) printStatus(`Waiting for a decision at ${server.linkToRun(id)}`);
      else leave();
    }

    async function show(): Promise<void> {
      interrupted.addEventListener("abort", () => open?.obsolete.abort());
      for await (const { event, state } of follow(server, id)) {
        const pending = pendingApprovals(state);
        if (!pending.some(({ seq }) => seq === open?.seq)) open?.obsolete.abort();
        if (!quiet) narrate(event, state);
        const [request] = pending;
        // Ask only after the step's other calls are done, so that their output does not interrupt the prompt.
        if (request && request.seq !== open?.seq && statusOf(state) === "waiting" && !interrupted.aborted) {
          open = { seq: request.seq, obsolete: new AbortController() };
          askForDecision(request, open.obsolete.signal).catch(fail);
        }
      }
    }
    show().then(leave, fail);
  });
}

/**
 * The first Ctrl+C stops the run, and a second one exits at once. npm delivers each signal twice, so a repeat within
 * 500 ms is ignored.
 */
function onInterrupt(stop: () => void): AbortSignal {
  const interrupted = new AbortController();
  let firstAt: number | undefined;
  process.on("SIGINT", () => {
    firstAt ??= Date.now();
    if (Date.now() - firstAt > 500) process.exit(EXIT.interrupted);
    if (interrupted.signal.aborted) return;
    interrupted.abort();
    stop();
  });
  return interrupted.signal;
}

export async function run(agent: string, words: string[], options: Options): Promise<void> {
  const { version, conversation, json } = options;
  const input = await messageIn(words);
  const server = await connect(options);
  const { api } = server;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const starting = api.runs.start({ agent, input, version, conversation, timeZone });
  const interrupted = onInterrupt(() => {
    printStatus("Stopping the run…");
    starting
      .then(({ id }) => api.runs.cancel({ id }))
      .catch((error) => printStatus(`It was not stopped: ${messageOf(error)}`, "red"));
  });
  const { id } = await starting;
  await watchRun(server, id, options, interrupted);

  const view = await api.runs.get({ id });
  const link = server.linkToRun(id);
  if (json) print(stringifyJson(view, 2));
  else if (view.status === "succeeded") print(view.output ?? "");
  let code: number = EXIT.done;
  if (view.status === "failed" || view.status === "cancelled") {
    printStatus(`${view.error ? `The run failed: ${view.error.message}` : "The run was stopped."}\n${link}`, "red");
    code = interrupted.aborted ? EXIT.interrupted : EXIT.failed;
  } else if (view.status !== "succeeded") {
    printStatus(`The run waits for a person. Decide at ${link}`);
    code = EXIT.waiting;
  }
  // The stream of a waiting run would keep the process alive.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
}
