"use client";

import { useQuery } from "@tanstack/react-query";
import { KeyRound, MailCheck, Plus, UserMinus, Users } from "lucide-react";
import { useState } from "react";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { useMe } from "../../data/use-role";
import { Button } from "../../ui/button";
import { formatTime } from "../../ui/format";
import { Select } from "../../ui/forms/field";
import { Tag } from "../../ui/forms/tags";
import { SearchBox, Section } from "../../ui/layout";
import { Menu } from "../../ui/menu";
import { Loaded } from "../../ui/states";
import { useSignInMethods } from "../sign-in/session";
import { AccessDialog, type Person } from "./access-dialog";
import { GroupsSection, GroupTags, PersonGroupsDialog } from "./groups";
import { InviteDialog, LinkDialog, ROLE_LABELS } from "./link-dialogs";
import { TeamHeader } from "./team-header";
import { VerifyEmailDialog } from "./verify-email-dialog";

const EVERYTHING = { input: { limit: 10_000 } };

/** Invitations and reset links both end in a password. */
const useHasPasswords = () => useSignInMethods().data?.passwords ?? true;

function PersonRow({ person }: { person: Person }) {
  const { id, name, email, emailVerified, role, ownRole, groups, ssoGroups } = person;
  const isMe = useMe().data?.userId === id;
  const [asking, setAsking] = useState<{ role?: Person["role"] }>();
  const [grouping, setGrouping] = useState(false);
  const [verifying, setVerifying] = useState(false);
  const isUnverified = email !== "" && !emailVerified;
  const hasPasswords = useHasPasswords();
  const reset = useAction(() => api.people.resetLink({ id }));
  return (
    <li className="flex min-h-13 items-center gap-2 py-1.5">
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <bdi className="truncate font-medium">{name}</bdi> {isMe && <Tag>you</Tag>}
        </p>
        <p className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
          <span className="truncate text-xs text-muted">
            {email}
            {isUnverified && " (not verified)"}
          </span>
          <GroupTags most={3} groups={[...new Set([...groups, ...ssoGroups])]} />
        </p>
      </div>
      {role !== ownRole && (
        <span className="text-end text-xs text-muted max-sm:w-16">{ROLE_LABELS[role]} through a group</span>
      )}
      <Select<Person["role"]>
        aria-label={`Role of ${name}`}
        className="w-28!"
        value={ownRole}
        options={ROLE_LABELS}
        onChange={(role) => setAsking({ role })}
      />
      <Menu
        label={`Actions for ${name}`}
        items={[
          { label: "Edit groups", icon: Users, onSelect: () => setGrouping(true) },
          ...(isUnverified
            ? [{ label: "Verify the address", icon: MailCheck, onSelect: () => setVerifying(true) }]
            : []),
          ...(hasPasswords
            ? [{ label: "Create a password reset link", icon: KeyRound, onSelect: () => reset.mutate() }]
            : []),
          { label: "Remove", icon: UserMinus, danger: true, onSelect: () => setAsking({}) },
        ]}
      />
      {reset.data && <LinkDialog title={`Password reset for ${name}`} {...reset.data} onClose={reset.reset} />}
      {grouping && <PersonGroupsDialog person={person} onClose={() => setGrouping(false)} />}
      {verifying && <VerifyEmailDialog person={person} onClose={() => setVerifying(false)} />}
      {asking && <AccessDialog person={person} role={asking.role} isMe={isMe} onClose={() => setAsking(undefined)} />}
    </li>
  );
}

function OpenLinks({ people, onInvite }: { people: Person[]; onInvite(): void }) {
  const links = useQuery(queries.people.invitations.queryOptions(EVERYTHING)).data?.items;
  const project = useProjects().shownName;
  const revoke = useAction(api.people.revoke);
  return (
    <Section title="Pending links" text="Invitations and password resets that have not been used.">
      <ul className="divide-y border-y empty:hidden">
        {links?.map(({ id, role, note, userId, by, expiresAt }) => (
          <li key={id} className="flex min-h-13 items-center gap-2">
            <div className="min-w-0 flex-1">
              <bdi className="block truncate font-medium">
                {people.find((person) => person.id === userId)?.name ?? note ?? "An invitation"}
              </bdi>
              <p className="truncate text-xs text-muted">
                Until {formatTime(expiresAt)} · <bdi>{by}</bdi>
              </p>
            </div>
            <Tag>
              {userId ? "Password reset" : ROLE_LABELS[role] + (project && role !== "admin" ? ` in ${project}` : "")}
            </Tag>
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
            Invite a colleague
          </button>
        </p>
      )}
    </Section>
  );
}

export function PeoplePage() {
  const people = useQuery(queries.people.list.queryOptions(EVERYTHING));
  const project = useProjects().shownName;
  const hasPasswords = useHasPasswords();
  const [inviting, setInviting] = useState(false);
  const [search, setSearch] = useState("");
  const found = people.data?.items.filter(({ name, email, groups, ssoGroups }) =>
    [name, email, ...groups, ...ssoGroups].some((text) => text.toLowerCase().includes(search.trim().toLowerCase())),
  );
  return (
    <>
      <TeamHeader view="Members">
        <SearchBox label="Search people" value={search} onChange={setSearch} className="w-44" />
        {hasPasswords && (
          <Button look="primary" icon={Plus} onClick={() => setInviting(true)}>
            Invite
          </Button>
        )}
      </TeamHeader>
      <Loaded query={people}>
        {({ items }) => (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-2xl py-2">
              <Section
                title="Members"
                text={project && `Everyone who can sign in, with their role in ${project}.`}
                className="border-b-0"
              >
                {found?.length === 0 && <p className="text-muted">No name, email address or group matches.</p>}
                <ul className="divide-y border-y empty:hidden">
                  {found?.map((person) => (
                    <PersonRow key={person.id} person={person} />
                  ))}
                </ul>
              </Section>
              <GroupsSection />
              {hasPasswords && <OpenLinks people={items} onInvite={() => setInviting(true)} />}
            </div>
          </div>
        )}
      </Loaded>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}
