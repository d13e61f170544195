import type { Actor } from "./run/events";

/** What a person or a key can be given, from least to most. Each may do all that those before it may. */
export const ROLES = ["chat", "operator", "builder", "admin"] as const;

export type Role = (typeof ROLES)[number];

export const ROLE_DUTIES: Record<Role, string> = {
  chat: "talks to published agents, and sees only their answers",
  operator: "also approves calls and reads traces",
  builder: "also edits, tests and publishes tools and agents",
  admin: "also manages models, connections, keys and people",
};

/** Below every role is the visitor, who came by a public chat link. */
const RANKS = ["visitor", ...ROLES] as const;

export type Rank = (typeof RANKS)[number];

export const allows = (rank: Rank, needed: Rank): boolean => RANKS.indexOf(rank) >= RANKS.indexOf(needed);

/** Who is making a request. */
export type Principal = Actor & {
  role: Rank;
  userId?: string;
  /** The one agent that a key or a visitor is limited to. */
  agentId?: string;
};

export const actorOf = ({ id, name }: Actor): Actor => ({ id, name });

/** Names the person for whom a page was made. Tabs share a cookie, so an old one could otherwise act as the next person. */
export const PERSON_HEADER = "x-reins-person";
