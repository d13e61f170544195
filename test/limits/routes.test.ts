import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();
const visit = (path, options = {}) => fetch(reins.url + path, { redirect: "manual", ...options });

const PAGES = readdirSync(new URL("../../app", import.meta.url), { recursive: true })
  .filter((file) => file.endsWith("page.tsx"))
  .map(
    (file) =>
      `/${file
        .replaceAll("\\", "/")
        .replace(/\(\w+\)\/|\/?page\.tsx/g, "")
        .replace(/\[\w+\]/g, "x")}`,
  );

async function routesIn(prefix) {
  const { paths } = await (await visit(`${prefix}/openapi.json`)).json();
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), prefix + path.replace(/\{\w+\}/g, "x")]),
  );
}

test("every route of the API and of the samples needs sign-in", async () => {
  const demoModel = [
    ["GET", "/samples/model/v1/models"],
    ["POST", "/samples/model/v1/chat/completions"],
  ];
  const routes = [...(await routesIn("/api/v1")), ...(await routesIn("/samples/api")), ...demoModel];
  expect(routes.length).toBeGreaterThan(50);
  for (const [method, path] of routes) {
    for (const headers of [{}, { authorization: "Bearer wrong" }, { cookie: "a=b", origin: reins.url }])
      expect((await visit(path, { method, headers })).status, `${method} ${path}`).toBe(401);
  }
});

const OPEN_PAGES = ["/sign-in", "/join", "/c/x"];

test("every page leads to the sign-in page, but for those that are open to all", async () => {
  expect(PAGES).toEqual(expect.arrayContaining(["/", "/runs/x", "/sign-in", "/c/x"]));
  for (const path of PAGES) {
    const location = (await visit(path)).headers.get("location");
    if (OPEN_PAGES.includes(path)) expect(location, path).toBeNull();
    else expect(location, path).toMatch(/^\/sign-in/);
  }
});

test.each([
  ["chat", "/chat", /^\/(chat|settings)/],
  ["operator", "/approvals", /^\/(chat|settings|approvals|runs|compare|reference)/],
  ["builder", "/", /^\/(?!audit|people)/],
])("the %s role is sent to %s from the pages that it cannot use", async (role, home, usable) => {
  const headers = { authorization: `Bearer ${await reins.keyOf(role)}` };
  for (const path of PAGES.filter((path) => !OPEN_PAGES.includes(path)))
    expect((await visit(path, { headers })).headers.get("location"), path).toBe(usable.test(path) ? null : home);
});

test("signing up and the rest of the sign-in library's routes do not exist", async () => {
  for (const path of ["sign-up/email", "change-password", "update-user", "request-password-reset"])
    expect((await visit(`/api/auth/${path}`, { method: "POST" })).status).toBe(404);
});

test.each(["/sign-in", "/c/x", "/runs", "/api/health", "/api/v1/runs", "/api/auth/link", "/api/none"])(
  "%s has security headers",
  async (path) => {
    const headers = Object.fromEntries((await visit(path)).headers);
    expect(headers).toMatchObject({
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
      "referrer-policy": "same-origin",
    });
    const policy = OPEN_PAGES.includes(path)
      ? /^default-src 'self'; script-src 'self' 'nonce-[^']+';/
      : /^default-src 'none'/;
    expect(headers["content-security-policy"]).toMatch(policy);
  },
);

test("the eleventh sign-in attempt in a minute is refused, whatever address it claims", async () => {
  const attempt = (n) =>
    visit("/api/auth/sign-in/email", {
      method: "POST",
      headers: { "content-type": "application/json", origin: reins.url, "x-forwarded-for": `10.0.0.${n}` },
      body: '{"email":"owner@example.com","password":"not the password"}',
    });
  const statuses = (await Promise.all(Array.from({ length: 14 }, (_, n) => attempt(n)))).map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
});
