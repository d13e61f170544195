import { Plus } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { PROJECT_ROLES, ROLE_DUTIES } from "@/lib/core/roles";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, Input, Select } from "../../ui/forms/field";
import { GroupPicker, useGroups } from "../../ui/forms/group-picker";
import { RadioGroup } from "../../ui/forms/radio-group";
import { Tag } from "../../ui/forms/tags";
import { Section } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import type { Person } from "./access-dialog";
import { ROLE_LABELS } from "./link-dialogs";

const CHOICES = ["member", ...PROJECT_ROLES] as const;

type GroupRole = (typeof CHOICES)[number];

/** Without a `name`, the dialog asks for one. */
type Change = { name?: string; role: GroupRole };

export function PersonGroupsDialog({ person, onClose }: { person: Person; onClose(): void }) {
  const [groups, setGroups] = useState(person.groups);
  const save = useAction(() => api.people.setGroups({ id: person.id, groups }), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      title={`Groups of ${person.name}`}
      text="They get the roles of their groups, and can chat with the agents that are open to those groups."
      submit="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Field label="Groups" hint="Type a new name to start a group.">
        <GroupPicker value={groups} onChange={setGroups} />
      </Field>
      {person.ssoGroups.length > 0 && (
        <div className="flex flex-col gap-1">
          <p className="text-xs font-medium">From single sign-on</p>
          <GroupTags groups={person.ssoGroups} />
          <p className="text-xs text-muted">Your identity provider sets these at each sign-in.</p>
        </div>
      )}
    </FormDialog>
  );
}

export const GroupTags = ({ groups, most = 50 }: { groups: string[]; most?: number }) => (
  <span className="flex min-w-0 flex-wrap items-center gap-1 empty:hidden">
    {groups.slice(0, most).map((group) => (
      <Tag key={group}>
        <bdi className="truncate">{group}</bdi>
      </Tag>
    ))}
    {groups.length > most && <span className="text-xs text-muted">and {groups.length - most} more</span>}
  </span>
);

function GroupRoleDialog({ change, onClose }: { change: Change; onClose(): void }) {
  const project = useProjects().shownName;
  const [name, setName] = useState(change.name ?? "");
  const [role, setRole] = useState(change.role);
  const save = useAction(() => api.groups.setRole({ name, role: role === "member" ? undefined : role }), {
    inPlace: true,
    onDone() {
      toast(`${name.trim()} now has ${role === "member" ? "no" : `the ${role}`} role.`);
      onClose();
    },
  });
  const where = project ? ` in ${project}` : "";
  const question =
    role === "member" ? `Take away the role of ${name}${where}?` : `Give ${name} the ${role} role${where}?`;
  return (
    <FormDialog
      title={change.name ? question : `Give a group a role${where}`}
      text="This applies at once to everyone in the group. Someone with several roles has the highest."
      submit={change.name ? "Change the role" : "Add the group"}
      danger={role === "member"}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!change.name && (
        <>
          <Field label="Group" hint="With single sign-on, use the name that your identity provider sends.">
            <Input required value={name} onChange={setName} />
          </Field>
          <RadioGroup<GroupRole>
            legend="Role"
            value={role}
            options={PROJECT_ROLES.map((value) => ({ value, label: ROLE_LABELS[value], text: ROLE_DUTIES[value] }))}
            onChange={setRole}
          />
        </>
      )}
    </FormDialog>
  );
}

export function GroupsSection() {
  const groups = useGroups();
  const project = useProjects().shownName;
  const [change, setChange] = useState<Change>();
  return (
    <Section
      title="Groups"
      text={`Everyone in a group gets its role${project ? ` in ${project}` : ""}.`}
      className="border-b-0"
      aside={
        <Button small icon={Plus} onClick={() => setChange({ role: "chat" })}>
          Add a group
        </Button>
      }
    >
      <Loaded query={groups}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="text-muted">
              There are none. Put people in groups from their menu, or through single sign-on.
            </p>
          ) : (
            <ul className="divide-y border-y">
              {items.map(({ name, people, role }) => (
                <li key={name} className="flex min-h-11 items-center gap-2 pe-10">
                  <bdi className="truncate font-medium">{name}</bdi>
                  <span className="me-auto shrink-0 text-xs text-muted">{count(people, "member")}</span>
                  <Select<GroupRole>
                    aria-label={`Role of the group ${name}`}
                    className="w-28! shrink-0"
                    value={role ?? "member"}
                    options={CHOICES.map((each) => [each, ROLE_LABELS[each]])}
                    onChange={(role) => setChange({ name, role })}
                  />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {change && <GroupRoleDialog change={change} onClose={() => setChange(undefined)} />}
    </Section>
  );
}
