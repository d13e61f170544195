import { useQuery } from "@tanstack/react-query";
import { noAnswer } from "@/lib/api/client";
import type { Role } from "@/lib/core/roles";
import type { SignInMethods } from "@/lib/core/sso";
import { setStorageOwner } from "../../data/storage-owner";

const ERROR_MESSAGES: Record<number, string> = {
  401: "That email address and password do not match. If you forgot it, ask an admin for a reset link.",
  429: "Too many attempts. Wait a minute, and try again.",
};

async function request<Body>(path: string, body?: object): Promise<Body> {
  const response = await fetch(`/api/auth/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(noAnswer);
  if (response.ok) return response.json().catch(noAnswer);
  // The body may not be JSON: a proxy in front of Reins sends its own error page.
  const { message, error } = await response.json().catch(() => ({}));
  throw new Error(
    ERROR_MESSAGES[response.status] ?? message ?? error?.message ?? `The server answered ${response.status}.`,
  );
}

export const useSignInMethods = () =>
  useQuery({ queryKey: ["sign-in methods"], queryFn: () => request<SignInMethods>("methods"), retry: false });

export const signIn = (credentials: { email: string; password: string }) => request("sign-in/email", credentials);

/** Returns `role` for an invitation, and `email` for a password reset link. */
export const lookUpInvitation = (token: string) => request<{ role?: Role; email?: string }>("invitation", { token });

export const join = (form: { token: string; password: string; name?: string; email?: string }) => request("join", form);

export async function signOut(): Promise<void> {
  await request("sign-out", {}).catch((error) =>
    Promise.reject(new Error(`You are still signed in. ${error.message}`)),
  );
  setStorageOwner("");
  location.assign("/sign-in");
}
