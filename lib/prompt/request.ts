import type { Asked } from "../core/events";
import { stringifyJson } from "../core/json";
import type { Message, ModelRequest, OfferedTool } from "../core/model-request";
import type { RunState, Step } from "../core/run-state";
import type { Snapshot } from "../core/snapshot";
import { describable } from "./definitions";
import type { Describable } from "./describe";
import { wireNameOf } from "./names";
import { estimateTokens } from "./tokens";
import { toolNamed } from "./tool-lookup";
import { SEARCH_TOOL } from "./tool-search";
import { type Opening, openingText, runMessages, stepMessages } from "./transcript";

/** Everything that a request is made from. The runner and the viewer build it the same way, so none is ever stored. */
export type Situation = { snapshot: Snapshot; earlier: RunState[]; run: { started: Opening; steps: Step[] } };

const MAX_FOUND_TOOLS = 60;

export function offer({ name, description, schema }: Describable): OfferedTool {
  const wireName = wireNameOf(name);
  return {
    name: wireName,
    description: wireName === name ? description : `${name}: ${description}`,
    parameters: schema,
  };
}

function offeredTools({ snapshot, earlier, run }: Situation): OfferedTool[] {
  if (snapshot.protocol === "command") return [];
  if (!snapshot.searchesTools) return snapshot.tools.map(describable).map(offer);
  const found = [...earlier, run].flatMap(({ steps }) =>
    steps.flatMap(({ calls }) => calls.flatMap((call) => call.found ?? [])),
  );
  const latest = [...new Set(found.reverse())].slice(0, MAX_FOUND_TOOLS).reverse();
  return [SEARCH_TOOL, ...latest.flatMap((name) => toolNamed(snapshot, name) ?? []).map(describable)].map(offer);
}

export function requestOf(situation: Situation, { runs, steps } = { runs: 0, steps: 0 }): ModelRequest {
  const { snapshot, earlier, run } = situation;
  const note =
    runs + steps > 0 ? "\n[The oldest part of this conversation was left out to fit your context window.]" : "";
  return {
    system: snapshot.system,
    tools: offeredTools(situation),
    messages: [
      ...earlier.slice(runs).flatMap((state) => runMessages(state, snapshot.protocol)),
      { role: "user", text: openingText(run.started) + note },
      ...run.steps.slice(steps).flatMap((step) => stepMessages(step, snapshot.protocol)),
    ],
  };
}

export const sizeOf = (part: ModelRequest | Message[]): number => estimateTokens(stringifyJson(part));

/** How much to leave out, oldest first, to fit a window. The user's message and the latest step always stay. */
export function droppedToFit(situation: Situation, window: number): Asked["dropped"] {
  const { snapshot, earlier, run } = situation;
  const droppable = [
    ...earlier.map((state) => runMessages(state, snapshot.protocol)),
    ...run.steps.slice(0, -1).map((step) => stepMessages(step, snapshot.protocol)),
  ];
  let excess = sizeOf(requestOf(situation)) - window;
  let count = 0;
  for (const messages of droppable) {
    if (excess <= 0) break;
    excess -= sizeOf(messages);
    count++;
  }
  const runs = Math.min(count, earlier.length);
  return count > 0 ? { runs, steps: count - runs } : undefined;
}
