import type { Actor, User } from "./run/events";

/** The roles of people and keys, from least to most access. Each role includes the ones before it. */
export const ROLES = ["chat", "operator", "builder", "admin"] as const;

export type Role = (typeof ROLES)[number];

export const ROLE_DUTIES: Record<Role, string> = {
  chat: "talks to published agents, and sees only their answers",
  operator: "also approves calls and reads traces",
  builder: "also edits, tests and publishes tools and agents",
  admin: "also manages models, connections, keys and people",
};

/** The roles that a person or a group can have in one project. An admin is an admin in all of them. */
export const PROJECT_ROLES = ["chat", "operator", "builder"] as const satisfies Role[];

/** Below every role rank a visitor, who uses a public chat link, and a member, who has no role in the request's project. */
const RANKS = ["visitor", "member", ...ROLES] as const;

export type Rank = (typeof RANKS)[number];

export const allows = (rank: Rank, needed: Rank): boolean => RANKS.indexOf(rank) >= RANKS.indexOf(needed);

/** Who is making a request. */
export type Principal = Actor & {
  /** The project of the request, and the principal's role there. */
  projectId: string;
  role: Rank;
  /** Set for a person. */
  userId?: string;
  email?: string;
  /** The same address, if someone other than the person has confirmed it. */
  verifiedEmail?: string;
  groups?: string[];
  /** Set for a visitor who has a user token from the host site. */
  customer?: User;
  /** Set for a key, visitor or trigger that works in no other project. */
  limitedToProject?: true;
  /** The one agent that a key or a visitor is limited to. */
  agentId?: string;
};

export const actorOf = ({ id, name }: Actor): Actor => ({ id, name });

/**
 * Names the person for whom a page was loaded. Tabs share a cookie, so without this an old tab could act as the next
 * person who signs in.
 */
export const PERSON_HEADER = "x-reins-person";
