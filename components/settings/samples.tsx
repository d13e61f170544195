import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { listed } from "@/lib/core/text/words";
import { api, queries } from "../data/api";
import { useWorkspace } from "../data/lists";
import { useAction } from "../data/use-action";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/dialog";
import { Section } from "../ui/layout";
import { Loaded } from "../ui/states";

function RemoveDialog({ onClose }: { onClose(): void }) {
  const plan = useQuery(queries.workspace.samplesRemoval.queryOptions({ gcTime: 0 }));
  const remove = useAction(() => api.workspace.removeSamples(), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      danger
      title="Remove the samples?"
      text="You can add them again later. Past runs keep their traces."
      submit="Remove"
      disabled={!plan.data?.remove.length}
      action={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Loaded query={plan}>
        {({ remove, keep }) => (
          <>
            <p>
              {remove.length > 0
                ? `This deletes ${listed(
                    remove.map(({ name }) => name),
                    20,
                  )}.`
                : "All of them are in use."}
            </p>
            {keep.length > 0 && (
              <ul aria-label="Kept" className="list-disc ps-4 text-muted">
                {keep.map(({ kind, name, reason }) => (
                  <li key={`${kind}/${name}`}>
                    <bdi className="text-ink">{name}</bdi> stays, because {reason}.
                  </li>
                ))}
              </ul>
            )}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

export function Samples() {
  const { hasSamples, lacksSamples } = useWorkspace().data ?? {};
  const [removing, setRemoving] = useState(false);
  const add = useAction(() => api.workspace.addSamples());
  return (
    <Section title="Samples">
      <p className="text-muted">
        Two agents with their tools, a small API and a scripted demo model. Samples that you have changed, published or
        used elsewhere are not removed.
      </p>
      <div className="flex gap-2">
        {lacksSamples && (
          <Button busy={add.isPending} onClick={() => add.mutate()}>
            Add the samples
          </Button>
        )}
        {hasSamples && <Button onClick={() => setRemoving(true)}>Remove the samples</Button>}
      </div>
      {removing && <RemoveDialog onClose={() => setRemoving(false)} />}
    </Section>
  );
}
