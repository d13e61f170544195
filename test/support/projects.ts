import { ADMIN_KEY } from "./reins";

/** A client like `reins` that sends these headers, for `createScenario` and for direct requests. */
export function clientWith(reins, headers) {
  async function request(method, path, body = undefined) {
    const response = await fetch(path.startsWith("/../") ? reins.url + path.slice(3) : `${reins.url}/api/v1${path}`, {
      method,
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, text, body: isJson ? JSON.parse(text) : undefined };
  }
  async function api(method, path, body = undefined) {
    const response = await request(method, path, body);
    if (response.status !== 200) throw new Error(`${method} ${path}: ${response.status} ${response.text}`);
    return response.body;
  }
  return {
    headers,
    request,
    api,
    run: (agent, input = "Go.", more = {}) => api("POST", "/runs", { agent, input, wait: true, ...more }),
    publish: (agent) => api("POST", `/agents/${agent}/versions`, {}),
    /** The same caller in another project. */
    in: (project) => clientWith(reins, { ...headers, "reins-project": encodeURIComponent(project) }),
  };
}

export const withKey = (reins, key = ADMIN_KEY) => clientWith(reins, { authorization: `Bearer ${key}` });

/** Creates a project, and returns the admin's client for it. */
export async function newProject(reins, name) {
  await reins.api("PUT", `/projects/${encodeURIComponent(name)}`, {});
  return withKey(reins).in(name);
}

/** Invites a person into the project of `admin`, and returns their client and id. */
export async function newPerson(reins, admin, role, name) {
  const token = (await admin.api("POST", "/invitations", { role })).link.split("#")[1];
  const joined = await fetch(`${reins.url}/api/auth/join`, {
    method: "POST",
    headers: { origin: reins.url, "content-type": "application/json" },
    body: JSON.stringify({ token, name, email: `${name}@example.com`, password: "a long password" }),
  });
  const cookie = joined.headers.getSetCookie()[0].split(";")[0];
  const client = clientWith(reins, { cookie, origin: reins.url });
  return { ...client, id: (await client.api("GET", "/me")).userId };
}
