import { useState } from "react";
import { ROLE_DUTIES, ROLES, type Role } from "@/lib/core/roles";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { FormDialog, SecretDialog } from "../../ui/dialog";
import { formatTime } from "../../ui/format";
import { Field, Input } from "../../ui/forms/field";
import { RadioGroup } from "../../ui/forms/radio-group";

export const ROLE_LABELS: Record<Role | "member", string> = {
  member: "No role",
  chat: "Chat only",
  operator: "Operator",
  builder: "Builder",
  admin: "Admin",
};

type Props = { title: string; link: string; expiresAt: string; onClose(): void };

export const LinkDialog = ({ title, link, expiresAt, onClose }: Props) => (
  <SecretDialog
    title={title}
    text={`Copy it now and send it yourself, as it is not shown again. It works once, until ${formatTime(expiresAt)}.`}
    secret={link}
    onClose={onClose}
  />
);

export function InviteDialog({ onClose }: { onClose(): void }) {
  const project = useProjects().shownName;
  const [role, setRole] = useState<Role>("chat");
  const [note, setNote] = useState("");
  const invite = useAction(() => api.people.invite({ role, note: note || undefined }), { inPlace: true });
  if (invite.data) return <LinkDialog title="Your invitation" {...invite.data} onClose={onClose} />;
  return (
    <FormDialog
      title={project ? `Invite someone to ${project}` : "Invite someone"}
      submit="Create link"
      action={invite}
      onSubmit={invite.mutate}
      onClose={onClose}
    >
      <Field label="Note" hint="For example, who it is for. Only admins see this.">
        <Input maxLength={200} value={note} onChange={setNote} />
      </Field>
      <RadioGroup<Role>
        legend={project ? `Role in ${project}` : "Role"}
        value={role}
        options={ROLES.map((value) => ({
          value,
          label: ROLE_LABELS[value],
          text: ROLE_DUTIES[value] + (project && value === "admin" ? ", in every project" : ""),
        }))}
        onChange={setRole}
      />
    </FormDialog>
  );
}
