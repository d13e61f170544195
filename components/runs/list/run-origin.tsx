import { useQuery } from "@tanstack/react-query";
import type { Actor, Started, User, Via } from "@/lib/core/run/events";
import { PEOPLE, TEST_USERS } from "@/lib/core/users";
import { queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useCan } from "../../data/use-role";
import { Link } from "../../ui/navigation";

export const VIA_LABELS: Record<Via, string> = {
  playground: "Playground",
  api: "API",
  chat: "Chat",
  openai: "OpenAI API",
  mcp: "MCP",
  webhook: "Webhook",
  schedule: "Schedule",
};

export const originOf = (via?: Via | null, by?: Actor | null): string =>
  [by?.name, via && VIA_LABELS[via]].filter(Boolean).join(" · ");

export const nameOfUser = ({ id, name, email }: User): string => name ?? email ?? id;

/** Links to all of the user's runs. */
const UserLink = ({ user }: { user: User }) => (
  <Link href={pathTo.runs({ user: user.id, issuer: user.issuer })} prefetch={false} className="link relative z-1">
    <bdi>{nameOfUser(user)}</bdi>
    {user.issuer === TEST_USERS && " (test)"}
  </Link>
);

/** Whom a run was for, or else who started it, and its channel. */
export const Origin = ({ via, by, user }: { via?: Via | null; by?: Actor | null; user?: User | null }) =>
  user ? (
    <>
      <UserLink user={user} />
      {via && ` · ${VIA_LABELS[via]}`}
    </>
  ) : (
    <bdi>{originOf(via, by)}</bdi>
  );

const isOwnRun = ({ via, user }: Started) => via === "chat" || (via !== undefined && user?.issuer === PEOPLE);

type VersionProps = { agent: string; version?: number | null; parent?: string | null };

/** Links builders to the version. Operators cannot read definitions, so they get a link to the version's runs. */
export function VersionLink({ agent, version, parent }: VersionProps) {
  const builds = useCan("builder");
  if (!version) return <span className="text-muted">{parent ? "From parent" : "Draft"}</span>;
  return (
    <Link
      href={builds ? pathTo.versions(agent, version) : pathTo.runs({ agent, version: String(version) })}
      prefetch={false}
      className="link relative z-1"
    >
      Version {version}
    </Link>
  );
}

/** A run's version, its channel, who started it and for whom. */
export function RunOrigin({ id, started }: { id: string; started: Started }) {
  const { version, parent, via, by, user } = started;
  // The agent may have been renamed since.
  const now = useQuery(
    queries.runs.get.queryOptions({ input: { id }, enabled: Boolean(version), staleTime: Infinity }),
  );
  if (parent) return null;
  return (
    <span className="min-w-0 truncate text-xs text-muted">
      <VersionLink agent={now.data?.agent ?? started.agent} version={version} />
      {(via || by || user) && " · "}
      {by && user && !isOwnRun(started) && (
        <>
          <bdi>{by.name}</bdi> for{" "}
        </>
      )}
      <Origin via={via} by={by} user={user} />
    </span>
  );
}
