import { useState } from "react";
import { ROLE_DUTIES, ROLES, type Role } from "@/lib/core/roles";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog, SecretDialog } from "../../ui/dialog";
import { formatTime } from "../../ui/format";
import { Field, Input } from "../../ui/forms/field";

export const ROLE_LABELS: Record<Role, string> = {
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
  const [role, setRole] = useState<Role>("chat");
  const [note, setNote] = useState("");
  const invite = useAction(() => api.people.invite({ role, note: note || undefined }), { inPlace: true });
  if (invite.data) return <LinkDialog title="Your invitation" {...invite.data} onClose={onClose} />;
  return (
    <FormDialog title="Invite someone" submit="Create link" action={invite} onSubmit={invite.mutate} onClose={onClose}>
      <Field label="Note" hint="For example, who it is for. Only admins see this.">
        <Input maxLength={200} value={note} onChange={setNote} />
      </Field>
      <fieldset className="flex flex-col gap-1">
        <legend className="mb-1 text-xs font-medium">Role</legend>
        {ROLES.map((each) => (
          <label key={each} className="grid min-h-6 grid-cols-[auto_4.5rem_1fr] items-baseline gap-2">
            <input
              type="radio"
              name="role"
              className="translate-y-0.5"
              checked={each === role}
              onChange={() => setRole(each)}
            />
            <span className="font-medium">{ROLE_LABELS[each]}</span>
            <span className="text-muted">{ROLE_DUTIES[each]}</span>
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}
