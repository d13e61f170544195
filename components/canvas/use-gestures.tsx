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
import { effectsOnAgents, type Gesture } from "./gestures";

type Editable = Pick<Agent, "tags" | "model" | "layout">;
type Done = { gesture: Gesture; inverse: Gesture };

function inverseOf({ label, agent: patch, retag }: Gesture, agent: Editable): Gesture {
  return {
    label: `Undone: ${label}`,
    agent: patch && Object.fromEntries(Object.keys(patch).map((field) => [field, agent[field as keyof Editable]])),
    retag: retag?.map(({ tool, tags }) => ({ tool: { ...tool, tags }, tags: tool.tags })),
  };
}

/** Carries out gestures, with undo and redo. One that would change another agent's tools asks first. */
export function useGestures(name: string, agent: Editable, edit: (patch: Partial<Editable>) => void) {
  const client = useQueryClient();
  const others = useAgents().data?.filter((other) => other.name !== name) ?? [];
  const [{ past, future }, setHistory] = useState({ past: [] as Done[], future: [] as Done[] });
  const [asking, setAsking] = useState<{ gesture: Gesture; effects: string[] }>();

  async function apply({ label, quiet, agent: patch, retag = [] }: Gesture): Promise<void> {
    // As additions and removals, so that tags which someone else has changed meanwhile stay as they are.
    for (const { tool, tags } of retag) {
      await api.tools.retag({
        tools: [tool.name],
        add: withoutTags(tags, tool.tags),
        remove: withoutTags(tool.tags, tags),
      });
    }
    if (patch) edit(patch);
    if (!quiet) toast(label, { id: "gesture" });
    if (retag.length > 0) await refresh(client);
  }

  const report = (error: unknown) => void toast.error(messageOf(error));

  function commit(gesture: Gesture) {
    setAsking(undefined);
    const done = { gesture, inverse: inverseOf(gesture, agent) };
    setHistory((history) => ({ past: [...history.past, done], future: [] }));
    apply(gesture).catch(report);
  }

  const [last, undone] = [past.at(-1), future.at(-1)];
  return {
    /** `plan` may refuse by throwing. */
    perform(plan: () => Gesture) {
      try {
        const gesture = plan();
        const effects = effectsOnAgents(others, gesture.retag ?? []);
        if (effects.length > 0) setAsking({ gesture, effects });
        else commit(gesture);
      } catch (error) {
        report(error);
      }
    },
    undo:
      last &&
      (() => {
        setHistory({ past: past.slice(0, -1), future: [...future, last] });
        apply(last.inverse).catch(report);
      }),
    redo:
      undone &&
      (() => {
        setHistory({ past: [...past, undone], future: future.slice(0, -1) });
        apply(undone.gesture).catch(report);
      }),
    dialog: asking && (
      <FormDialog
        title="This affects other agents"
        text="A tool's tags are shared by every agent."
        submit="Change it anyway"
        onSubmit={() => commit(asking.gesture)}
        onClose={() => setAsking(undefined)}
      >
        <Notice tone="waiting">{asking.effects.join("\n")}</Notice>
      </FormDialog>
    ),
  };
}

export type Gestures = ReturnType<typeof useGestures>;
