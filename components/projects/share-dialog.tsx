import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, queries } from "../data/api";
import { useAction } from "../data/use-action";
import { useProjects } from "../data/use-projects";
import { FormDialog } from "../ui/dialog";
import { Checkbox } from "../ui/forms/field";
import { Consequences, Loaded } from "../ui/states";

const WHAT_IT_ALLOWS = {
  model: "Builders in these projects can run their agents on it, with its API key.",
  connection: "Builders in these projects can make tools that do anything its credentials allow.",
};

type Props = { kind: keyof typeof WHAT_IT_ALLOWS; name: string; onClose(): void };

export function ShareDialog({ kind, name, onClose }: Props) {
  const { others } = useProjects();
  const stored = useQuery(queries[`${kind}s`].sharing.queryOptions({ input: { name }, gcTime: 0 }));
  const [chosen, setChosen] = useState<string[]>();
  const projects = chosen ?? stored.data?.projects ?? [];
  const preview = useQuery(
    queries[`${kind}s`].previewSharing.queryOptions({
      input: { name, projects },
      enabled: stored.isSuccess,
      gcTime: 0,
    }),
  );
  const share = useAction(() => api[`${kind}s`].share({ name, projects }), { inPlace: true, onDone: onClose });
  const stopsSomething = Boolean(preview.data?.consequences.length);
  return (
    <FormDialog
      title={`Share ${name}`}
      text={`${WHAT_IT_ALLOWS[kind]} They cannot change it or read its secrets.`}
      submit={stopsSomething ? "Save anyway" : "Save"}
      danger={stopsSomething}
      disabled={!preview.data}
      action={share}
      onSubmit={share.mutate}
      onClose={onClose}
    >
      <Loaded query={stored}>
        {() => (
          <fieldset aria-label="Projects" className="flex max-h-72 min-w-0 flex-col gap-1 overflow-y-auto">
            {others.map((other) => (
              <Checkbox
                key={other.name}
                value={projects.includes(other.name)}
                onChange={(on) =>
                  setChosen(on ? [...projects, other.name] : projects.filter((each) => each !== other.name))
                }
              >
                <bdi className="truncate">{other.name}</bdi>
              </Checkbox>
            ))}
          </fieldset>
        )}
      </Loaded>
      <Consequences of={preview} />
    </FormDialog>
  );
}
