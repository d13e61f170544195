import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, queries } from "../data/api";
import { pathIn } from "../data/page-project";
import { useAction } from "../data/use-action";
import type { ListedProject } from "../data/use-projects";
import { DeleteDialog, FormDialog } from "../ui/dialog";
import { Field, Input } from "../ui/forms/field";
import { Consequences } from "../ui/states";

/** The URL changes first, because the page also reloads by itself when it finds that its project is gone. */
function reloadAt(path: string): void {
  history.replaceState(history.state, "", path);
  location.reload();
}

export function NewProject({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const create = useAction(
    async () => {
      const name = typed.trim().normalize();
      const { items } = await api.projects.list({ limit: 10_000 });
      // The API would accept a name that is taken, and change nothing.
      if (items.some((project) => project.name === name))
        throw new Error(`There is already a project named "${name}".`);
      return api.projects.save({ name });
    },
    {
      inPlace: true,
      onDone(project) {
        onClose();
        location.assign(pathIn(project, "/"));
      },
    },
  );
  return (
    <FormDialog
      title="New project"
      text="It starts empty, and only admins can open it until you give people a role there."
      submit="Create project"
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name">
        <Input required placeholder="Finance" value={typed} onChange={setTyped} />
      </Field>
    </FormDialog>
  );
}

type Props = { project: ListedProject; isCurrent: boolean; onClose(): void };

export function RenameProject({ project: { name, first }, isCurrent, onClose }: Props) {
  const [typed, setTyped] = useState(name);
  const to = typed.trim().normalize();
  const rename = useAction(() => api.projects.rename({ name, to }), {
    inPlace: true,
    onDone: () => (isCurrent && !first ? reloadAt(pathIn({ name: to }, location.pathname)) : onClose()),
  });
  return (
    <FormDialog
      title={`Rename ${name}`}
      text="Its keys, public chats and webhooks keep working. Bookmarks and scripts that use the old name need the new one."
      submit="Rename"
      action={rename}
      onSubmit={rename.mutate}
      onClose={onClose}
    >
      <Field label="New name">
        <Input required value={typed} onChange={setTyped} />
      </Field>
    </FormDialog>
  );
}

export function DeleteProject({ project: { name }, isCurrent, onClose }: Props) {
  const deletion = useQuery(queries.projects.deletion.queryOptions({ input: { name }, gcTime: 0 }));
  const remove = useAction(() => api.projects.remove({ name }), {
    inPlace: true,
    onDone: () => (isCurrent ? reloadAt(location.pathname) : onClose()),
  });
  return (
    <DeleteDialog title={`Delete ${name}?`} disabled={!deletion.data} action={remove} onClose={onClose}>
      <Consequences of={deletion} />
    </DeleteDialog>
  );
}
