import { useState } from "react";
import { allows, ROLE_DUTIES, ROLES, type Role } from "@/lib/core/roles";
import { api } from "../../data/api";
import { useAgents } from "../../data/lists";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { FormDialog, SecretDialog } from "../../ui/dialog";
import { Field, Input, Select } from "../../ui/forms/field";

const canBeLimited = (role: Role) => !allows(role, "builder");

export const ShownKey = (props: { secret: string; onClose(): void }) => (
  <SecretDialog
    title="Your new key"
    text="Copy it now. Reins keeps only its hash, and cannot show it again."
    {...props}
  />
);

function AgentLimit({ value, onChange }: { value: string; onChange(agent: string): void }) {
  const agents = useAgents().data ?? [];
  const options = agents.map(({ name }): [string, string] => [name, `Only ${name}`]);
  return (
    <Field label="Agents">
      <Select value={value} options={[["", "All agents"], ...options]} onChange={onChange} />
    </Field>
  );
}

/** With `agent`, the key is limited to that one. */
export function NewKey({ agent, onClose }: { agent?: string; onClose(): void }) {
  const project = useProjects().shownName;
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>(agent ? "chat" : "operator");
  const [limit, setLimit] = useState(agent ?? "");
  const create = useAction(
    () => api.keys.create({ name: name.trim(), role, agent: (canBeLimited(role) && limit) || undefined }),
    { inPlace: true },
  );
  if (create.data) return <ShownKey secret={create.data.key} onClose={onClose} />;
  const roles = agent ? ROLES.filter(canBeLimited) : ROLES;
  return (
    <FormDialog
      title={agent ? `New key for ${agent}` : "New API key"}
      text={project && `It works only in ${project}.`}
      submit="Create key"
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name" hint="Shown next to the approvals and denials made with this key.">
        <Input required value={name} onChange={setName} />
      </Field>
      <Field
        label="Role"
        hint={agent ? "The REST API needs the operator role." : "Chat and operator keys can be limited to one agent."}
      >
        <Select<Role>
          value={role}
          options={roles.map((role) => [role, `${role}: ${ROLE_DUTIES[role]}`])}
          onChange={setRole}
        />
      </Field>
      {!agent && canBeLimited(role) && <AgentLimit value={limit} onChange={setLimit} />}
    </FormDialog>
  );
}
