// Users: whom runs act for. A user is an issuer and an id.

import { z } from "zod";
import { jsonObject } from "./definitions/fields";
import { stringifyJson } from "./json/json";
import type { User } from "./run/events";

/** The issuer of signed-in people. */
export const PEOPLE = "reins";

/** The issuer of the users that builders make up. No way in gives it to a real user. */
export const TEST_USERS = "test";

export const siteIssuer = (agentId: string): string => `site:${agentId}`;

/** The longest that a host site's user token may be valid for. */
export const USER_TOKEN_SECONDS = 3600;

const ATTRIBUTES_LENGTH = 4000;

const line = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,255}$/u, "Expected 1 to 255 characters on one line");

/** What a key, a host site or a builder says about a user. The issuer is never theirs to choose. */
export const userDetails = z.strictObject({
  id: line.describe("An id that never changes, and is never given to someone else."),
  name: line.optional(),
  email: line.optional(),
  attributes: jsonObject
    .refine((value) => stringifyJson(value).length <= ATTRIBUTES_LENGTH, "Use at most 4,000 characters of JSON")
    .optional()
    .describe("Further facts for bound inputs and approval rules."),
});

export type UserDetails = z.infer<typeof userDetails>;

export const userKey = z.strictObject({
  issuer: line.describe('Who vouches for the id: "reins", "key:…", "site:…" or "test".'),
  id: line,
});

export type UserKey = z.infer<typeof userKey>;

export const testUser = ({ id, name, email, attributes }: UserDetails): User => ({
  issuer: TEST_USERS,
  id,
  name,
  email,
  attributes,
});

/** Also true if there is no user on either side. */
export const isSameUser = (a: UserKey | undefined, b: UserKey | undefined): boolean =>
  a?.issuer === b?.issuer && a?.id === b?.id;
