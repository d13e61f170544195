import { text } from "node:stream/consumers";
import type { Inputs } from "../../api/client";
import { invalid, messageOf } from "../../core/errors";
import { stringifyJson } from "../../core/json/json";
import { type PendingApproval, pendingApprovals, statusOf } from "../../core/run/run-state";
import { EXIT } from "../exit-codes";
import { print, tell } from "../output";
import { ask, showApprovalRequest } from "./ask";
import { connect, type Server } from "./connect";
import { follow } from "./follow";
import { narrate } from "./narrate";

type Options = Pick<Inputs["runs"]["start"], "version" | "conversation"> & {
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

/** Shows a run and puts its questions, until it has ended or is left waiting. */
async function attend(server: Server, id: string, { wait, quiet }: Options, interrupted: AbortSignal): Promise<void> {
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  let open: { seq: number; moot: AbortController } | undefined;
  return new Promise((leave, fail) => {
    async function put(question: PendingApproval, moot: AbortSignal): Promise<void> {
      const { callId, seq } = question;
      if (canAsk) {
        const answered = await ask(
          question,
          (verdict) => server.api.runs.decide({ id, callId, seq, ...verdict }),
          moot,
        );
        return answered ? undefined : leave();
      }
      showApprovalRequest(question);
      if (wait) tell(`Waiting for a decision at ${server.url}/runs/${id}`);
      else leave();
    }

    async function show(): Promise<void> {
      interrupted.addEventListener("abort", () => open?.moot.abort());
      for await (const { event, state } of follow(server, id)) {
        const pending = pendingApprovals(state);
        if (!pending.some(({ seq }) => seq === open?.seq)) open?.moot.abort();
        if (!quiet) narrate(event, state);
        const [question] = pending;
        // Asking waits until the other calls of the step are done, so that their lines do not break into it.
        if (question && question.seq !== open?.seq && statusOf(state) === "waiting" && !interrupted.aborted) {
          open = { seq: question.seq, moot: new AbortController() };
          put(question, open.moot.signal).catch(fail);
        }
      }
    }
    show().then(leave, fail);
  });
}

/** The first Ctrl+C stops the run. Under npm it arrives twice, so only one that comes later gives up on that. */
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
  const server = await connect();
  const { api, url } = server;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const starting = api.runs.start({ agent, input, version, conversation, timeZone });
  const interrupted = onInterrupt(() => {
    tell("Stopping the run…");
    starting
      .then(({ id }) => api.runs.cancel({ id }))
      .catch((error) => tell(`It was not stopped: ${messageOf(error)}`, "red"));
  });
  const { id } = await starting;
  await attend(server, id, options, interrupted);

  const view = await api.runs.get({ id });
  const link = `${url}/runs/${id}`;
  if (json) print(stringifyJson(view, 2));
  else if (view.status === "succeeded") print(view.output ?? "");
  let code: number = EXIT.done;
  if (view.status === "failed" || view.status === "cancelled") {
    tell(`${view.error ? `The run failed: ${view.error.message}` : "The run was stopped."}\n${link}`, "red");
    code = interrupted.aborted ? EXIT.interrupted : EXIT.failed;
  } else if (view.status !== "succeeded") {
    tell(`The run waits for a person. Decide at ${link}`);
    code = EXIT.waiting;
  }
  // The stream of a waiting run would keep the process alive.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
}
