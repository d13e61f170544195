import type { Role } from "@/lib/core/roles";

const REFUSALS: Record<number, string> = {
  401: "That email address and password do not match. If you forgot it, ask an admin for a reset link.",
  429: "Too many attempts. Wait a minute, and try again.",
};

async function post<Answer>(path: string, body: object): Promise<Answer> {
  const response = await fetch(`/api/auth/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(REFUSALS[response.status] ?? (await response.json()).message);
  return response.json();
}

export const signIn = (credentials: { email: string; password: string }) => post("sign-in/email", credentials);

/** An invitation has the `role` that it gives, and a reset link the `email` of its person. */
export const lookUpInvitation = (token: string) => post<{ role?: Role; email?: string }>("invitation", { token });

export const join = (answer: { token: string; password: string; name?: string; email?: string }) =>
  post("join", answer);

export const signOut = () => post("sign-out", {}).then(() => location.assign("/sign-in"));
