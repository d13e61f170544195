const REFUSALS: Record<number, string> = {
  401: "That email address and password do not match. If no password was set, use a sign-in link.",
  429: "Too many attempts. Wait a minute, or use a sign-in link.",
};

async function post(path: string, body: object): Promise<void> {
  const response = await fetch(`/api/auth/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(REFUSALS[response.status] ?? (await response.json()).message);
}

export const signIn = (credentials: { email: string; password: string }) => post("sign-in/email", credentials);

export const signOut = () => post("sign-out", {}).then(() => location.assign("/sign-in"));
