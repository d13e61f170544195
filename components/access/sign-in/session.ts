import { noAnswer } from "@/lib/api/client";
import type { Role } from "@/lib/core/roles";
import { handStorageTo } from "../../data/person";

const REFUSALS: Record<number, string> = {
  401: "That email address and password do not match. If you forgot it, ask an admin for a reset link.",
  429: "Too many attempts. Wait a minute, and try again.",
};

async function post<Answer>(path: string, body: object): Promise<Answer> {
  const response = await fetch(`/api/auth/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(noAnswer);
  if (response.ok) return response.json().catch(noAnswer);
  // A proxy in front of Reins answers with a page of its own.
  const { message, error } = await response.json().catch(() => ({}));
  throw new Error(REFUSALS[response.status] ?? message ?? error?.message ?? `The server answered ${response.status}.`);
}

export const signIn = (credentials: { email: string; password: string }) => post("sign-in/email", credentials);

/** An invitation has the `role` that it gives, and a reset link the `email` of its person. */
export const lookUpInvitation = (token: string) => post<{ role?: Role; email?: string }>("invitation", { token });

export const join = (answer: { token: string; password: string; name?: string; email?: string }) =>
  post("join", answer);

export async function signOut(): Promise<void> {
  await post("sign-out", {}).catch((error) => Promise.reject(new Error(`You are still signed in. ${error.message}`)));
  handStorageTo("");
  location.assign("/sign-in");
}
