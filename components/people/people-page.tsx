"use client";

import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus, UserMinus } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import type { Role } from "@/lib/core/roles";
import { api, queries } from "../data/api";
import { useAction } from "../data/use-action";
import { useMe } from "../data/use-role";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/dialog";
import { Select } from "../ui/field";
import { moment } from "../ui/format";
import { Section } from "../ui/layout";
import { Menu } from "../ui/menu";
import { Loaded } from "../ui/states";
import { Tag } from "../ui/tags";
import { InviteDialog, LinkDialog } from "./link-dialogs";
import { ROLE_LABELS } from "./role-labels";
import { TeamHeader } from "./team-header";

type Person = Outputs["people"]["list"]["items"][number];

const EVERYTHING = { input: { limit: 10_000 } };

function PersonRow({ id, name, email, role }: Person) {
  const isMe = useMe().data?.userId === id;
  const [removing, setRemoving] = useState(false);
  const [stepDownTo, setStepDownTo] = useState<Role>();
  // Whoever gives up their own role can no longer see this page.
  const leave = () => location.assign("/");
  const setRole = useAction((role: Role) => api.people.setRole({ id, role }), {
    inPlace: isMe,
    onDone: (person) => (isMe ? leave() : toast(`${name} now has the ${person.role} role.`)),
  });
  const remove = useAction(() => api.people.remove({ id }), { inPlace: true, onDone: () => isMe && leave() });
  const reset = useAction(() => api.people.resetLink({ id }));
  return (
    <li className="flex min-h-13 items-center gap-2">
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <bdi className="truncate font-medium">{name}</bdi> {isMe && <Tag>you</Tag>}
        </p>
        <p className="truncate text-xs text-muted">{email}</p>
      </div>
      <Select<Role>
        aria-label={`Role of ${name}`}
        className="w-28!"
        value={role}
        options={ROLE_LABELS}
        onChange={isMe ? setStepDownTo : setRole.mutate}
      />
      <Menu
        label={`Actions for ${name}`}
        items={[
          { label: "Make a reset link", icon: KeyRound, onSelect: () => reset.mutate() },
          { label: "Remove", icon: UserMinus, danger: true, onSelect: () => setRemoving(true) },
        ]}
      />
      {reset.data && <LinkDialog title={`Password reset for ${name}`} {...reset.data} onClose={reset.reset} />}
      {stepDownTo && (
        <FormDialog
          danger
          title="Give up the admin role?"
          text="Only another admin can give it back."
          submit="Change my role"
          action={setRole}
          onSubmit={() => setRole.mutate(stepDownTo)}
          onClose={() => setStepDownTo(undefined)}
        />
      )}
      {removing && (
        <FormDialog
          danger
          title={`Remove ${name}?`}
          text="They are signed out at once. What they built stays, and so do API keys that they made."
          submit="Remove"
          action={remove}
          onSubmit={remove.mutate}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}

function OpenLinks({ people, onInvite }: { people: Person[]; onInvite(): void }) {
  const links = useQuery(queries.people.invitations.queryOptions(EVERYTHING)).data?.items;
  const revoke = useAction(api.people.revoke);
  return (
    <Section title="Open links" text="Invitations and password resets that have not been used.">
      <ul className="divide-y border-y empty:hidden">
        {links?.map(({ id, role, note, userId, by, expiresAt }) => (
          <li key={id} className="flex min-h-13 items-center gap-2">
            <div className="min-w-0 flex-1">
              <bdi className="block truncate font-medium">
                {people.find((person) => person.id === userId)?.name ?? note ?? "An invitation"}
              </bdi>
              <p className="truncate text-xs text-muted">
                Until {moment(expiresAt)} · <bdi>{by}</bdi>
              </p>
            </div>
            <Tag>{userId ? "Password reset" : ROLE_LABELS[role]}</Tag>
            <Button small look="quiet" onClick={() => revoke.mutate({ id })}>
              Revoke
            </Button>
          </li>
        ))}
      </ul>
      {links?.length === 0 && (
        <p className="text-muted">
          There are none.{" "}
          <button type="button" className="link" onClick={onInvite}>
            Make one for a colleague
          </button>
        </p>
      )}
    </Section>
  );
}

export function PeoplePage() {
  const people = useQuery(queries.people.list.queryOptions(EVERYTHING));
  const [inviting, setInviting] = useState(false);
  return (
    <>
      <TeamHeader view="Members">
        <Button look="primary" icon={Plus} onClick={() => setInviting(true)}>
          Invite
        </Button>
      </TeamHeader>
      <Loaded query={people}>
        {({ items }) => (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-2xl py-2">
              <Section title="Members" className="border-b-0">
                <ul className="divide-y border-y">
                  {items.map((person) => (
                    <PersonRow key={person.id} {...person} />
                  ))}
                </ul>
              </Section>
              <OpenLinks people={items} onInvite={() => setInviting(true)} />
            </div>
          </div>
        )}
      </Loaded>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}
