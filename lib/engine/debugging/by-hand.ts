import { ReinsError } from "../../core/errors";
import { asText, isObject, stringifyJson } from "../../core/json/json";
import type { Command, NewEvent, Reply } from "../../core/run/events";
import { REQUEST_VERSION } from "../../core/run/model-request";
import { awaitsReply, type RunState } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { BUILT_IN } from "../../core/tools/tool-rules";
import type { Catalog } from "../../store/definitions/catalog";
import { readReply } from "../replies/read-reply";

function replyOf({ protocol }: Snapshot, command: Command): Reply {
  if (protocol === "command") return { text: stringifyJson({ thoughts: {}, command }), calls: [] };
  const { name, body } = command;
  if (name === BUILT_IN.finish) return { text: asText((isObject(body) && body.answer) || ""), calls: [] };
  return { text: "", calls: [{ name, arguments: stringifyJson(body) }] };
}

type Played = { step: number; command: Command; by: string };

/** Turns a person's command into a reply as the model would write it, and parses that like any other reply. */
export function playedEvent(
  catalog: Catalog,
  snapshot: Snapshot,
  state: RunState,
  { step, command, by }: Played,
): NewEvent {
  if (!awaitsReply(state) || step !== state.steps.length)
    throw new ReinsError("conflict", `The run is not waiting for step ${step} to be written.`);
  const reply = replyOf(snapshot, command);
  const model = { ...catalog.resolve("model", snapshot.model).spec, name: `${by}, as the model`, apiKey: undefined };
  return {
    type: "model-replied",
    model,
    requestVersion: REQUEST_VERSION,
    reply,
    ms: 0,
    cost: 0,
    ...readReply(snapshot, reply),
  };
}
