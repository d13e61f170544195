import { authorize, type Caller } from "../access/authorize";
import type { Principal } from "../core/roles";
import type { User } from "../core/run/events";
import { PEOPLE, testUser, type UserDetails } from "../core/users";

/** The user that a principal is: a signed-in person, or a visitor whom the host site has signed for. */
export const ownUser = ({ userId, name, verifiedEmail: email, groups = [], customer }: Principal): User | undefined =>
  userId ? { issuer: PEOPLE, id: userId, name, email, attributes: { groups } } : customer;

/** Whom a turn acts for. A key vouches for the user that it names. A person who names one only makes them up. */
export async function userOfTurn(caller: Caller, named: UserDetails | undefined): Promise<User | undefined> {
  const { principal } = caller;
  if (!named) return ownUser(principal);
  if (principal.id.startsWith("key:")) return { ...named, issuer: principal.id };
  await authorize(caller, "builder", "none", "Running as a test user needs the builder role. Leave out `user`.");
  return testUser(named);
}
