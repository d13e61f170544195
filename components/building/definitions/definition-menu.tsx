import { useQuery } from "@tanstack/react-query";
import { Copy, FolderInput, Pencil, Share2, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Kind } from "@/lib/core/definitions/kinds";
import { allows } from "@/lib/core/roles";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { ShareDialog } from "../../projects/share-dialog";
import { DeleteDialog, FormDialog } from "../../ui/dialog";
import { Field, Input } from "../../ui/forms/field";
import { Menu } from "../../ui/menu";
import { Consequences } from "../../ui/states";
import { CopyDialog } from "../transfer/copy-dialog";

const AFTER_RENAMING_AN_AGENT =
  "The agent keeps its runs, chats and keys. The old name still works until another agent takes it.";

type Subject = { kind: Kind; name: string };

type Props = Subject & {
  /** Stores pending edits first, and resolves to whether that worked. */
  prepare?(): Promise<boolean>;
  /** Called with the new name after a rename or a copy, and with undefined after a deletion. */
  onMoved?(name: string | undefined): void;
};

function NameDialog({
  kind,
  name,
  verb,
  prepare,
  onMoved,
  onClose,
}: Props & { verb: "rename" | "duplicate"; onClose(): void }) {
  const [to, setTo] = useState(verb === "rename" ? name : `${name}_copy`);
  const act = useAction(
    async () => {
      if (prepare && !(await prepare())) throw new Error("Your edits could not be saved. Fix or discard them first.");
      await api[`${kind}s`][verb]({ name, to: to.trim() });
      onMoved?.(to.trim());
    },
    { inPlace: true, onDone: onClose },
  );
  const label = verb === "rename" ? "Rename" : "Duplicate";
  return (
    <FormDialog
      title={`${label} ${name}`}
      text={
        verb === "rename" &&
        (kind === "agent" ? AFTER_RENAMING_AN_AGENT : "Everything that uses it is updated to the new name.")
      }
      submit={label}
      action={act}
      onSubmit={act.mutate}
      onClose={onClose}
    >
      <Field label="New name">
        <Input required value={to} onChange={setTo} />
      </Field>
    </FormDialog>
  );
}

function DeleteDefinition({ kind, name, onMoved, onClose }: Props & { onClose(): void }) {
  const deletion = useQuery(queries[`${kind}s`].deletion.queryOptions({ input: { name }, gcTime: 0, retry: false }));
  const remove = useAction(() => api[`${kind}s`].remove({ name }).then(() => onMoved?.(undefined)), {
    inPlace: true,
    onDone: onClose,
  });
  return (
    <DeleteDialog
      title={`Delete ${name}?`}
      text="This cannot be undone. Past runs keep their traces."
      disabled={!deletion.data}
      action={remove}
      onClose={onClose}
    >
      <Consequences of={deletion} />
    </DeleteDialog>
  );
}

export function DefinitionMenu(props: Props) {
  const [open, setOpen] = useState<"rename" | "duplicate" | "share" | "copy" | "delete">();
  const { kind, name } = props;
  const { others } = useProjects();
  const canShare = (kind === "model" || kind === "connection") && others.length > 0;
  const targets = kind === "agent" ? others.filter(({ role }) => allows(role, "builder")) : [];
  const close = () => setOpen(undefined);
  return (
    <span className="relative inline-flex">
      <Menu
        label={`Actions for ${name}`}
        items={[
          { label: "Rename", icon: Pencil, onSelect: () => setOpen("rename") },
          { label: "Duplicate", icon: Copy, onSelect: () => setOpen("duplicate") },
          ...(canShare ? [{ label: "Share with projects", icon: Share2, onSelect: () => setOpen("share") }] : []),
          ...(targets.length > 0
            ? [{ label: "Copy to project", icon: FolderInput, onSelect: () => setOpen("copy") }]
            : []),
          { label: "Delete", icon: Trash2, danger: true, onSelect: () => setOpen("delete") },
        ]}
      />
      {(open === "rename" || open === "duplicate") && <NameDialog {...props} verb={open} onClose={close} />}
      {open === "share" && canShare && <ShareDialog kind={kind} name={name} onClose={close} />}
      {open === "copy" && <CopyDialog {...props} projects={targets} onClose={close} />}
      {open === "delete" && <DeleteDefinition {...props} onClose={close} />}
    </span>
  );
}
