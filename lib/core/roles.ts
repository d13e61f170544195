/** From least to most. Builders work on tools, agents and runs; admins also on models, connections and keys. */
export const ROLES = ["builder", "admin"] as const;

export type Role = (typeof ROLES)[number];

export const allows = (role: Role, needed: Role): boolean => ROLES.indexOf(role) >= ROLES.indexOf(needed);

/** Who is making a request: a signed-in person, or an API key. */
export type Principal = { name: string; role: Role; userId?: string };
