import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import type { Agent } from "@/lib/core/definitions/agent";
import { messageOf } from "@/lib/core/refusal";
import { withoutTags } from "@/lib/core/tag-filter";
import { api } from "../data/api";
import { useAgents } from "../data/lists";
import { refresh } from "../data/refresh";
import { FormDialog } from "../ui/dialog";
import { Notice } from "../ui/states";
import { effectsOnAgents, filterChanged, type Gesture } from "./gestures";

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

/** Carries out gestures, with undo and redo. One that would change another agent's tools asks first. */
export function useGestures(name: string, agent: Editable, edit: (patch: Partial<Editable>) => void) {
  const client = useQueryClient();
  const others = useAgents().data?.filter((other) => other.name !== name) ?? [];
  const [{ past, future }, setHistory] = useState({ past: [] as Done[], future: [] as Done[] });
  const [asking, setAsking] = useState<{ effects: string[]; proceed(): void }>();

  /** Tags are added and removed rather than replaced, so that what someone else has changed meanwhile stays. */
  async function apply({ gesture: { label, quiet, agent: patch, retag = [] }, inverse }: Done): Promise<void> {
    for (const { tool, tags } of retag) {
      await api.tools.retag({
        tools: [tool.name],
        add: withoutTags(tags, tool.tags),
        remove: withoutTags(tool.tags, tags),
      });
    }
    if (patch)
      edit(patch.tags ? { ...patch, tags: filterChanged(agent.tags, inverse.agent?.tags ?? {}, patch.tags) } : patch);
    if (!quiet) toast(label, { id: "gesture" });
    if (retag.length > 0) await refresh(client);
  }

  function take(step: Done, history: { past: Done[]; future: Done[] }) {
    function proceed() {
      setAsking(undefined);
      setHistory(history);
      apply(step).catch(report);
    }
    const effects = effectsOnAgents(others, step.gesture.retag ?? []);
    if (effects.length > 0) setAsking({ effects, proceed });
    else proceed();
  }

  const [last, undone] = [past.at(-1), future.at(-1)];
  return {
    /** `plan` may refuse by throwing. */
    perform(plan: () => Gesture) {
      try {
        const gesture = plan();
        const done = { gesture, inverse: inverseOf(gesture, agent) };
        take(done, { past: [...past, done], future: [] });
      } catch (error) {
        report(error);
      }
    },
    undo:
      last &&
      (() =>
        take({ gesture: last.inverse, inverse: last.gesture }, { past: past.slice(0, -1), future: [...future, last] })),
    redo: undone && (() => take(undone, { past: [...past, undone], future: future.slice(0, -1) })),
    dialog: asking && (
      <FormDialog
        title="This affects other agents"
        text="A tool's tags are shared by every agent."
        submit="Change it anyway"
        onSubmit={asking.proceed}
        onClose={() => setAsking(undefined)}
      >
        <Notice tone="waiting">{asking.effects.join("\n")}</Notice>
      </FormDialog>
    ),
  };
}

export type Gestures = ReturnType<typeof useGestures>;
