import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { toast } from "sonner";
import type { Inputs } from "@/lib/api/client";
import type { Agent } from "@/lib/core/definitions/agent";
import { withoutTags } from "@/lib/core/definitions/tag-filter";
import { messageOf } from "@/lib/core/errors";
import { api, hasErrorCode } from "../../data/api";
import { refresh } from "../../data/refresh";
import { FormDialog } from "../../ui/dialog";
import { Callout } from "../../ui/states";
import { type Effect, effectsInWords } from "../tools/list/tag-effects";
import { filterChanged, type Gesture } from "./gestures";

/**
 * Previews a change of tools' tags, applies it if `accepted` agrees, and resolves to its effects. Tags are added and
 * removed, not replaced, so that someone else's concurrent changes are kept.
 */
async function applyRetagging(
  retag: NonNullable<Gesture["retag"]>,
  accepted: (effects: Effect[]) => Promise<boolean>,
): Promise<Effect[] | undefined> {
  const requests = retag.map(({ tool, tags }) => ({
    tools: [tool.name],
    add: withoutTags(tags, tool.tags),
    remove: withoutTags(tool.tags, tags),
  }));
  const previews = await Promise.all(requests.map((request) => api.tags.previewTagging(request)));
  const effects = previews.flatMap((preview) => preview.effects);
  if (!(await accepted(effects))) return undefined;
  try {
    for (const [i, request] of requests.entries()) await api.tools.retag({ ...request, digest: previews[i]?.digest });
    return effects;
  } catch (error) {
    if (hasErrorCode(error, "edited_elsewhere")) return applyRetagging(retag, accepted);
    throw error;
  }
}

type Editable = Pick<Agent, "tags" | "model" | "layout">;
type Done = { gesture: Gesture; inverse: Gesture };

function inverseOf({ label, agent: patch, retag }: Gesture, agent: Editable): Gesture {
  return {
    label: `Undone: ${label}`,
    agent: patch && Object.fromEntries(Object.keys(patch).map((field) => [field, agent[field as keyof Editable]])),
    retag: retag?.map(({ tool, tags }) => ({ tool: { ...tool, tags }, tags: tool.tags })),
  };
}

const report = (error: unknown) => void toast.error(messageOf(error));

/**
 * Applies gestures, with undo and redo. Gestures are queued, so that on a slow network each sees the result of the
 * previous one. A gesture that would change another agent's tools asks for confirmation.
 */
export function useGestures(name: string, agent: Editable, edit: (patch: Partial<Editable>) => void) {
  const client = useQueryClient();
  // A ref, because a queued step runs after the render that created it.
  const now = useRef({ agent, past: [] as Done[], future: [] as Done[], queue: Promise.resolve() }).current;
  now.agent = agent;
  const [waiting, setWaiting] = useState({ steps: 0 });
  const [asking, setAsking] = useState<{ effects: string[]; answer(proceed: boolean): void }>();

  async function accepted(effects: Effect[]): Promise<boolean> {
    const onOthers = effectsInWords(effects.filter((effect) => effect.agent !== name));
    if (onOthers.length === 0) return true;
    const answered = new Promise<boolean>((answer) => setAsking({ effects: onOthers, answer }));
    return answered.finally(() => setAsking(undefined));
  }

  /** Resolves to false if the user cancelled. */
  async function apply({ gesture: { label, quiet, agent: patch, retag = [] }, inverse }: Done): Promise<boolean> {
    const effects = await applyRetagging(retag, accepted).finally(() => retag.length > 0 && void refresh(client));
    if (!effects) return false;
    const from = now.agent.tags;
    const to = patch?.tags && filterChanged(from, inverse.agent?.tags ?? {}, patch.tags);
    if (patch) {
      const changes = to ? { ...patch, tags: to } : patch;
      now.agent = { ...now.agent, ...changes };
      edit(changes);
    }
    if (!quiet) void announce(label, effects, to && { from, to });
    return true;
  }

  async function announce(label: string, effects: Effect[], filters?: Inputs["tags"]["previewFilter"]) {
    const byFilter = filters && (await api.tags.previewFilter(filters).catch(() => undefined));
    const all = byFilter ? [{ agent: name, ...byFilter }, ...effects] : effects;
    toast([`${label}.`, ...effectsInWords(all)].join(" "), { id: "gesture" });
  }

  function enqueue(step: () => Promise<void>) {
    const count = (more: number) => setWaiting(({ steps }) => ({ steps: steps + more }));
    count(1);
    now.queue = now.queue
      .then(step)
      .catch(report)
      .finally(() => count(-1));
  }

  /** Reverts the last step of one stack. If that succeeds, pushes its inverse onto the other stack. */
  const stepBack = (from: "past" | "future", to: "past" | "future") =>
    now[from].length + waiting.steps === 0
      ? undefined
      : () =>
          enqueue(async () => {
            const last = now[from].at(-1);
            const step = last && { gesture: last.inverse, inverse: last.gesture };
            if (!step || !(await apply(step))) return;
            now[from].pop();
            now[to].push(step);
          });

  return {
    /** `plan` can throw to reject the gesture. */
    perform(plan: () => Gesture) {
      enqueue(async () => {
        const gesture = plan();
        const done = { gesture, inverse: inverseOf(gesture, agent) };
        if (!(await apply(done))) return;
        now.past.push(done);
        now.future = [];
      });
    },
    undo: stepBack("past", "future"),
    redo: stepBack("future", "past"),
    dialog: asking && (
      <FormDialog
        title="This affects other agents"
        text="A tool's tags are shared by every agent."
        submit="Change it anyway"
        onSubmit={() => asking.answer(true)}
        onClose={() => asking.answer(false)}
      >
        <Callout tone="waiting">{asking.effects.join("\n")}</Callout>
      </FormDialog>
    ),
  };
}

export type Gestures = ReturnType<typeof useGestures>;
