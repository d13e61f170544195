// A user token is a short-lived JWT in which a host site names the customer who is using its embedded chat.

import { z } from "zod";
import { ReinsError } from "../core/errors";
import { errorForProgram } from "../core/invalid-input";
import { tryParseJson } from "../core/json/json";
import { USER_TOKEN_SECONDS, type UserDetails, userDetails } from "../core/users";

/** The host site's clock may be this far ahead. Nothing is added to the expiry, so a token ends when it says. */
const CLOCK_SKEW_SECONDS = 60;

/** Many languages write a missing value as null, and many databases as empty text. */
const ifPresent = <Schema extends z.ZodType>(schema: Schema) => z.preprocess((value) => value || undefined, schema);

const claims = z.object({
  sub: userDetails.shape.id,
  exp: z
    .number()
    .refine(
      (exp) => exp <= Date.now() / 1000 + USER_TOKEN_SECONDS + CLOCK_SKEW_SECONDS,
      `Expected a time in seconds, at most ${USER_TOKEN_SECONDS / 60} minutes from now`,
    ),
  name: ifPresent(userDetails.shape.name),
  email: ifPresent(userDetails.shape.email),
  attributes: ifPresent(userDetails.shape.attributes),
});

const CAUSES: Record<string, string> = {
  ERR_JWT_EXPIRED: "It has expired.",
  ERR_JWS_SIGNATURE_VERIFICATION_FAILED: "It was not signed with this link's secret.",
  ERR_JOSE_ALG_NOT_ALLOWED: "It must be signed with HS256.",
};

const refused = (cause: string) => new ReinsError("unauthorized", `The user token was refused. ${cause}`);

/** The customer that a token names. Throws, with the cause, unless the token is valid now. */
export async function verifyUserToken(token: string, secret: string | undefined): Promise<UserDetails> {
  if (!secret) throw refused("This link has no signing secret.");
  const { jwtVerify } = await import("jose");
  await jwtVerify(token, Buffer.from(secret), { algorithms: ["HS256"] }).catch(({ code, claim }) => {
    throw refused(CAUSES[code] ?? (claim ? `Its "${claim}" is not valid now.` : "It is not a JWT."));
  });
  // The library's own copy of the claims has rounded any large integer among the attributes.
  const { data, error } = claims.safeParse(
    tryParseJson(Buffer.from(token.split(".")[1] ?? "", "base64url").toString()),
  );
  if (error) throw refused(errorForProgram(error.issues).message);
  const { sub: id, name, email, attributes } = data;
  return { id, name, email, attributes };
}
