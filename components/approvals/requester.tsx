import type { Outputs } from "@/lib/api/client";
import type { Started, User } from "@/lib/core/run/events";
import { count } from "@/lib/core/text/words";
import { PEOPLE } from "@/lib/core/users";
import { Disclosure } from "../ui/layout";
import { directionOf } from "../ui/text/direction";
import { ValueView } from "../ui/text/json-view";

export const nameOfUser = ({ name, email, id }: User): string => name ?? email ?? id;

/** A name proves nothing by itself, so an approver is told who vouches for it. */
const SOURCES: Record<string, string> = {
  reins: "Signed in",
  site: "Identified by your site",
  key: "Identified by an API key",
  test: "Made up by a builder",
};

/** Whom a run acts for. */
export function Requester({ started: { user } }: { started: Started }) {
  if (!user) return null;
  const name = nameOfUser(user);
  const details = [user.email, user.issuer !== PEOPLE && user.id].filter((each) => each && each !== name);
  return (
    <div className="flex flex-col gap-1">
      <h3 className="text-xs font-medium text-muted">User</h3>
      <p className="flex flex-wrap items-baseline gap-x-3 wrap-anywhere">
        <bdi className="font-medium">{name}</bdi>
        <bdi className="empty:hidden">{details.join(" · ")}</bdi>
        <span className="text-xs text-muted">{SOURCES[user.issuer.replace(/:.*/, "")]}</span>
      </p>
      {Object.keys(user.attributes ?? {}).length > 0 && <ValueView value={user.attributes ?? {}} />}
    </div>
  );
}

/** The conversation before the run's own message. */
export function EarlierMessages({ messages = [] }: { messages?: Outputs["approvals"]["get"]["earlier"] }) {
  if (messages.length === 0) return null;
  return (
    <Disclosure open={messages.length <= 6} label={count(messages.length, "earlier message")}>
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1.5 border-s-2 ps-3">
        {[...messages.entries()].map(([i, { role, text }]) => (
          <div key={i} className="contents">
            <dt className="text-muted">{role === "user" ? "User" : "Agent"}</dt>
            <dd dir={directionOf(text)} className="whitespace-pre-wrap wrap-anywhere">
              {text}
            </dd>
          </div>
        ))}
      </dl>
    </Disclosure>
  );
}
