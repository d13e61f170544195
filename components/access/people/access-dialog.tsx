import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { allows, ROLE_DUTIES, ROLES } from "@/lib/core/roles";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { FormDialog } from "../../ui/dialog";
import { Checkbox } from "../../ui/forms/field";
import { Tag } from "../../ui/forms/tags";
import { Callout } from "../../ui/states";

export type Person = Outputs["people"]["list"]["items"][number];

type Props = {
  person: Person;
  /** Their new role. Without one, they are removed. */
  role?: Person["role"];
  isMe: boolean;
  onClose(): void;
};

const theRole = (role: Person["role"]) => (role === "member" ? "no role" : `the ${role} role`);

function effectOf({ role: current, ownRole }: Person, role: Person["role"], project: string | undefined): string {
  const below = role !== "member" && ROLES[ROLES.indexOf(role) - 1];
  return [
    role === "member"
      ? "Without a role, they can still sign in, and chat with agents that are open to everyone or to their groups."
      : `The ${role} role ${below ? `does what ${below} does, and ` : ""}${ROLE_DUTIES[role]}.`,
    current !== ownRole && !allows(role, current) && `They keep the ${current} role through a group.`,
    project && role === "admin" && "An admin is one in every project.",
    project && current === "admin" && "They stop being an admin in every project.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** `project` is left out if there is only one. */
function dialogTextFor({ person, role, isMe }: Props, project: string | undefined) {
  const { name, email } = person;
  if (!role)
    return {
      title: `Remove ${name}?`,
      text: `${email} is signed out at once${project ? ", and loses their roles in every project" : ""}. What they built stays.`,
      submit: "Remove",
    };
  if (isMe)
    return { title: "Give up the admin role?", text: "Only another admin can give it back.", submit: "Change my role" };
  const where = project && role !== "admin" ? ` in ${project}` : "";
  return {
    title: role === "member" ? `Take away the role of ${name}${where}?` : `Give ${name} the ${role} role${where}?`,
    text: `${email} has ${theRole(person.role)} now. ${effectOf(person, role, project)}`,
    submit: "Change the role",
  };
}

/** Confirms a role change or a removal, and offers to revoke the person's API keys, which would keep working. */
export function AccessDialog(props: Props) {
  const { person, role, isMe, onClose } = props;
  const { id, name } = person;
  const project = useProjects().shownName;
  const made = useQuery(queries.people.keys.queryOptions({ input: { id, above: role }, gcTime: 0 }));
  const keys = made.data?.items ?? [];
  const [revoking, setRevoking] = useState(true);
  const revokeKeys = revoking && keys.length > 0;
  const change = useAction(
    () => (role ? api.people.setRole({ id, role, revokeKeys }) : api.people.remove({ id, revokeKeys })),
    {
      inPlace: true,
      onDone(changed) {
        // An admin who gives up their own role can no longer see this page.
        if (isMe) return location.assign("/");
        if (role) toast(`${name} now has ${theRole(changed.role)}.`);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      {...dialogTextFor(props, project)}
      danger={!role || !allows(role, person.role)}
      disabled={!made.data}
      action={change}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      <Callout>{made.error?.message}</Callout>
      {keys.length > 0 && (
        <div className="flex flex-col gap-1.5">
          <Checkbox value={revoking} onChange={setRevoking}>
            Revoke the {keys.length > 1 ? "API keys" : "API key"} that {isMe ? "you" : "they"} made
            {role && " with a higher role"}
          </Checkbox>
          <ul aria-label="Keys" className="flex max-h-48 flex-col gap-1 overflow-y-auto ps-5.5">
            {keys.map((key) => (
              <li key={key.id} className="flex items-center gap-2">
                <bdi className="truncate font-medium">{key.name}</bdi> <Tag>{key.role}</Tag>
              </li>
            ))}
          </ul>
          <p className="ps-5.5 text-xs text-muted">
            {revoking
              ? "A revoked key stops working immediately."
              : "Anyone who has a copy of a key can use it until you replace it in Settings."}
          </p>
        </div>
      )}
    </FormDialog>
  );
}
