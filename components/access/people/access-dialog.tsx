import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { allows, ROLE_DUTIES, ROLES, type Role } from "@/lib/core/roles";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Checkbox } from "../../ui/forms/field";
import { Tag } from "../../ui/forms/tags";
import { Callout } from "../../ui/states";

export type Person = Outputs["people"]["list"]["items"][number];

type Props = {
  person: Person;
  /** Their new role. Without one, they are removed. */
  role?: Role;
  isMe: boolean;
  onClose(): void;
};

function dialogTextFor({ person: { name, email, role: current }, role, isMe }: Props) {
  if (!role)
    return {
      title: `Remove ${name}?`,
      text: `${email} is signed out at once. What they built stays.`,
      submit: "Remove",
    };
  const below = ROLES[ROLES.indexOf(role) - 1];
  if (isMe)
    return { title: "Give up the admin role?", text: "Only another admin can give it back.", submit: "Change my role" };
  return {
    title: `Give ${name} the ${role} role?`,
    text: `${email} has the ${current} role now. The ${role} role ${below ? `does what ${below} does, and ` : ""}${ROLE_DUTIES[role]}.`,
    submit: "Change the role",
  };
}

/** Confirms a role change or a removal, and offers to revoke the person's API keys, which would keep working. */
export function AccessDialog(props: Props) {
  const { person, role, isMe, onClose } = props;
  const { id, name } = person;
  const made = useQuery(queries.people.keys.queryOptions({ input: { id, above: role }, gcTime: 0 }));
  const keys = made.data?.items ?? [];
  const [revoking, setRevoking] = useState(true);
  const revokeKeys = revoking && keys.length > 0;
  const change = useAction(
    () => (role ? api.people.setRole({ id, role, revokeKeys }) : api.people.remove({ id, revokeKeys })),
    {
      inPlace: true,
      onDone() {
        // An admin who gives up their own role can no longer see this page.
        if (isMe) return location.assign("/");
        if (role) toast(`${name} now has the ${role} role.`);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      {...dialogTextFor(props)}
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
