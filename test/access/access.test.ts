import { describe, expect, test } from "vitest";
import { withStatus } from "../support/loopback";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario, stored } = sharedServer();

const TOKEN = "tok-3f9a/77c1+secret";

const open = (url) => fetch(url, { redirect: "manual" });
const cookieOf = (response) => response.headers.getSetCookie()[0];

describe("signing in", () => {
  test("a link signs in any number of browsers, and an altered one none", async () => {
    const link = reins.cli("link");
    for (const _ of [1, 2]) expect(cookieOf(await open(link))).toMatch(/HttpOnly; SameSite=Lax/);
    const altered = await open(link.replace("token=1", "token=2"));
    expect(cookieOf(altered)).toBeUndefined();
    expect(altered.headers.get("location")).toBe("/sign-in?expired=1");
  });

  test("a cookie changes nothing on behalf of another origin", async () => {
    const cookie = cookieOf(await open(reins.cli("link"))).split(";")[0];
    const statusFrom = async (origin) =>
      (await fetch(`${reins.url}/api/v1/samples`, { method: "POST", headers: { cookie, ...(origin && { origin }) } }))
        .status;
    expect(await Promise.all([reins.url, "http://localhost:1", undefined].map(statusFrom))).toEqual([200, 403, 403]);
  });

  test("nobody can sign themselves up", async () => {
    const body = JSON.stringify({ name: "x", email: "x@example.com", password: "a long password" });
    expect((await fetch(`${reins.url}/api/auth/sign-up/email`, { method: "POST", body })).status).toBe(404);
  });

  test("a key is stored only as a hash", async () => {
    const key = await reins.keyOf("builder");
    expect(await stored()).not.toContain(key);
  });
});

describe("every route against every role", () => {
  const RANKS = ["visitor", "member", "chat", "operator", "builder", "admin"];

  // Whatever is not listed here is for builders. A route that is opened to anyone else has to be added on purpose.
  const LEAST_ROLES = {
    visitor: [
      "GET /chat",
      "GET /chat/{agent}/conversations",
      "GET /chat/{agent}/conversations/{id}",
      "POST /chat/{agent}/turns",
      "GET /chat/{agent}/turns/{id}/events",
      "POST /chat/{agent}/turns/{id}/decisions",
      "POST /chat/{agent}/turns/{id}/cancel",
    ],
    member: ["GET /me", "GET /me/agents", "PUT /me/password", "GET /projects", "GET /projects/{name}"],
    operator: [
      "POST /runs",
      "GET /runs",
      "GET /runs/{id}",
      "GET /runs/{id}/events",
      "GET /runs/{id}/steps/{step}/request",
      "POST /runs/{id}/decisions",
      "GET /runs/{id}/brief",
      "POST /runs/{id}/cancel",
      "GET /run-filters",
      "GET /agents/{name}/snapshots",
      "GET /stats",
      "GET /stats/tools",
      "GET /exports/runs",
      "GET /users",
      "GET /exports/user",
      "GET /runs/{id}/export",
      "GET /runs/{id}/files/{file}",
      "GET /approvals",
      "GET /approvals/count",
      "GET /approvals/runs/{id}",
    ],
    admin: [
      "DELETE /models/{name}",
      "PUT /models/{name}",
      "POST /models/{name}/rename",
      "POST /models/{name}/duplicate",
      "POST /previews/model-list",
      "POST /previews/model-test",
      "POST /imports/openai-key",
      "DELETE /connections/{name}",
      "PUT /connections/{name}",
      "POST /connections/{name}/rename",
      "POST /connections/{name}/duplicate",
      "POST /connections/{name}/test",
      "GET /mcp-servers",
      "POST /deletions",
      "PUT /retention",
      "GET /approvals/webhook",
      "PUT /approvals/webhook",
      "DELETE /approvals/webhook",
      "POST /approvals/webhook/test",
      "PUT /projects/{name}",
      "DELETE /projects/{name}",
      "POST /projects/{name}/rename",
      "GET /projects/{name}/deletion",
      "PUT /group-roles",
      "GET /models/{name}/sharing",
      "PUT /models/{name}/sharing",
      "POST /previews/model-sharing",
      "GET /connections/{name}/sharing",
      "PUT /connections/{name}/sharing",
      "POST /previews/connection-sharing",
      "PUT /people/{id}/groups",
      "PUT /people/{id}/verified-email",
      "GET /sso",
      "PUT /sso",
      "DELETE /sso",
      "GET /sso/deletion",
      "POST /sso/tests",
      "GET /sso/tests/{id}",
      "GET /sso/removed-people",
      "DELETE /sso/removed-people/{id}",
      "GET /group-roles",
      "GET /people",
      "GET /people/{id}/keys",
      "PUT /people/{id}/role",
      "DELETE /people/{id}",
      "POST /people/{id}/reset-links",
      "GET /invitations",
      "POST /invitations",
      "DELETE /invitations/{id}",
      "GET /keys",
      "POST /keys",
      "POST /keys/{id}/replace",
      "DELETE /keys/{id}",
      "GET /audit",
      "GET /audit/actors",
      "POST /samples",
      "GET /models/{name}/deletion",
      "GET /connections/{name}/deletion",
      "GET /samples/deletion",
      "DELETE /samples",
    ],
  };

  /** The only routes that a key may call if it is limited to one agent. Its role still applies. */
  const WITHIN_ONE_AGENT = [
    ...LEAST_ROLES.visitor,
    ...LEAST_ROLES.member.filter((route) => route !== "PUT /me/password"),
    "POST /runs",
    "GET /runs",
    "GET /runs/{id}",
    "GET /runs/{id}/events",
    "GET /runs/{id}/steps/{step}/request",
    "GET /runs/{id}/brief",
    "GET /runs/{id}/export",
    "GET /runs/{id}/files/{file}",
    "POST /runs/{id}/decisions",
    "POST /runs/{id}/cancel",
    "GET /approvals",
    "GET /approvals/count",
    "GET /approvals/runs/{id}",
  ];

  const OUTSIDE_THE_API = [
    { route: "GET /metrics", role: "operator", withinOneAgent: false },
    { route: "GET /v1/models", role: "chat", withinOneAgent: true },
    { route: "GET /v1/models/{name}", role: "chat", withinOneAgent: true },
    { route: "POST /v1/chat/completions", role: "chat", withinOneAgent: true },
    { route: "POST /mcp", role: "chat", withinOneAgent: true },
  ];

  async function apiRoutes() {
    const { paths } = await reins.api("GET", "/openapi.json");
    return Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { description }]) => {
        const route = `${method.toUpperCase()} ${path}`;
        const role = description.match(/Needs the (\w+) role/)[1];
        return { route, role, prefix: "/api/v1", withinOneAgent: WITHIN_ONE_AGENT.includes(route) };
      }),
    );
  }

  const bearing = (key) => ({ authorization: `Bearer ${key}` });

  async function sessionAs(role) {
    const token = (await reins.api("POST", "/invitations", { role })).link.split("#")[1];
    const joined = await fetch(`${reins.url}/api/auth/join`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ token, name: role, email: `${role}@example.com`, password: "a long password" }),
    });
    return { cookie: cookieOf(joined).split(";")[0], origin: reins.url };
  }

  test("each declares the role that is listed here", async () => {
    const routes = await apiRoutes();
    for (const [role, listed] of Object.entries(LEAST_ROLES)) {
      const declared = routes.filter((each) => each.role === role).map(({ route }) => route);
      expect(declared.toSorted(), role).toEqual(listed.toSorted());
    }
  });

  test("each admits the people, keys and visitors of that role and above, and refuses the rest", async () => {
    const { name: agent } = await scenario({});
    await reins.publish(agent);
    const chatLink = (await reins.api("PUT", `/agents/${agent}/chat-link`, {})).url.split("/").at(-1);
    const callers = [
      { role: "nobody", headers: {} },
      { role: "visitor", limited: true, headers: bearing(`${chatLink}.${"v".repeat(40)}`) },
    ];
    for (const role of RANKS.slice(2))
      callers.push({ role, headers: bearing(await reins.keyOf(role)) }, { role, headers: await sessionAs(role) });
    for (const role of ["chat", "operator"])
      callers.push({ role, limited: true, headers: bearing(await reins.keyOf(role, { agent })) });

    for (const { route, role, prefix = "", withinOneAgent } of [...(await apiRoutes()), ...OUTSIDE_THE_API]) {
      const [method, path] = route.replace(/\{\w+\}/g, "1").split(" ");
      const statuses = callers.map(async ({ headers }) => {
        const response = await fetch(reins.url + prefix + path, { method, headers });
        await response.arrayBuffer();
        return [401, 403, 500].includes(response.status) ? response.status : "admitted";
      });
      const expected = callers.map((caller) => {
        if (caller.role === "nobody") return 401;
        const mayCall = RANKS.indexOf(caller.role) >= RANKS.indexOf(role) && (withinOneAgent || !caller.limited);
        return mayCall ? "admitted" : 403;
      });
      expect(await Promise.all(statuses), route).toEqual(expected);
    }
  });
});

describe("secrets", () => {
  test("are write-only, encrypted, and masked where a server echoes them", async () => {
    const { name, run, model } = await scenario({
      connection: { auth: { type: "bearer", token: TOKEN } },
      model: { apiKey: "sk-model-key-0123456789" },
      backend: ({ headers }) => ({ heard: headers.authorization, link: `/next?t=${encodeURIComponent(TOKEN)}` }),
      tools: { echo: {} },
      script: [
        call("echo"),
        (request, response) => void response.writeHead(401).end(`Bad key ${request.headers.authorization}`),
      ],
    });
    const { id, status } = await run();
    expect(status).toBe("failed");
    expect(model.lastMessage().content).toBe('{"heard":"[secret]","link":"/next?t=[secret]"}');
    const paths = [
      `/connections/${name}`,
      "/connections",
      `/models/${name}`,
      "/models",
      `/runs/${id}`,
      `/runs/${id}/steps/0/request`,
    ];
    const shown = JSON.stringify([
      await reins.updates(id),
      await Promise.all(paths.map((path) => reins.api("GET", path))),
    ]);
    for (const place of [shown, await stored(), reins.output()])
      expect(place).not.toMatch(/3f9a.{1,3}77c1|sk-model-key/);
  });

  test("a short secret is masked only in its whole form", async () => {
    const echoing = await scenario({
      connection: { auth: { type: "bearer", token: "postgres" } },
      backend: withStatus(400, { engine: "postgres", sent: "Bearer postgres" }),
      tools: { status: {} },
    });
    expect((await echoing.try("status")).content).toContain('{"engine":"postgres","sent":"[secret]"}');
  });

  test("a command that happens to hold a secret is left alone", async () => {
    const { run } = await scenario({
      connection: { auth: { type: "bearer", token: TOKEN } },
      tools: { note: {} },
      script: [call("note", { text: TOKEN }), answer("Done.")],
    });
    expect((await run()).steps[0].calls[0].command.body).toEqual({ text: TOKEN });
  });

  test("a secret left out of a PUT is kept, unless the origin changes", async () => {
    const elsewhere = await scenario({ script: [answer("Hi.")] });
    const home = await scenario({
      connection: { auth: { type: "bearer", token: TOKEN } },
      model: { apiKey: TOKEN },
      tools: { ping: {} },
    });
    await reins.api("PUT", `/connections/${home.name}`, {
      ...(await reins.api("GET", `/connections/${home.name}`)),
      baseUrl: `${home.backend.url}/v2`,
    });
    await home.try("ping");
    expect(home.backend.requests[0]).toMatchObject({ url: "/v2/ping", headers: { authorization: `Bearer ${TOKEN}` } });

    await reins.api("PUT", `/connections/${home.name}`, {
      kind: "http",
      baseUrl: elsewhere.backend.url,
      auth: { type: "bearer" },
    });
    expect(await home.try("ping")).toMatchObject({ isError: true, content: expect.stringContaining("no secret") });
    expect(elsewhere.backend.requests).toEqual([]);
    await reins.api("PUT", `/models/${home.name}`, {
      provider: "openai-compatible",
      baseUrl: elsewhere.model.url,
      model: "m",
    });
    await home.run();
    expect(JSON.stringify(elsewhere.model.requests[0].headers)).not.toContain(TOKEN);
  });
});
