import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inputs } from "../../support/scenario";
import { sharedServer } from "../../support/shared-server";

const { scenario } = sharedServer();

const text = { type: "string" };

test("each input goes to its place: path, query, header or body", async () => {
  const shop = await scenario({
    tools: {
      update: {
        method: "PATCH",
        path: "/orders/{id}",
        inputSchema: inputs({ id: text, notify: { type: "boolean" }, tenant: text, note: text }),
        action: { inputs: { notify: { in: "query" }, tenant: { in: "header", name: "X-Tenant" } } },
      },
    },
  });
  await shop.try("update", { id: "7", notify: false, tenant: "north", note: "Ring twice" });
  expect(shop.backend.requests).toMatchObject([
    { method: "PATCH", url: "/orders/7?notify=false", headers: { "x-tenant": "north" }, body: '{"note":"Ring twice"}' },
  ]);
});

test("nothing that a model writes leaves its place", async () => {
  const files = await scenario({
    tools: {
      read: {
        path: "/files/{name}",
        inputSchema: inputs({ name: text, q: text, tag: text }, ["name"]),
        action: { inputs: { tag: { in: "header" } } },
      },
    },
  });
  await files.try("read", { name: "a/b?c#d", q: "x&admin=1" });
  expect(files.backend.requests[0].url).toBe("/files/a%2Fb%3Fc%23d?q=x%26admin%3D1");
  for (const body of [
    { name: ".." },
    { name: "." },
    { name: "" },
    { name: "a", tag: "x\r\nhost: b" },
    { name: "a", admin: true },
  ]) {
    expect((await files.try("read", body)).isError).toBe(true);
  }
  expect(files.backend.requests).toHaveLength(1);
});

test("redirects are followed on the origin, and never off it", async () => {
  const other = await scenario({});
  const home = await scenario({
    tools: { near: {}, far: {} },
    backend: ({ url }, response) =>
      url === "/here"
        ? { arrived: true }
        : void response.writeHead(302, { location: url === "/near" ? "/here" : other.backend.url }).end(),
  });
  expect((await home.try("near")).content).toBe('{"arrived":true}');
  expect(await home.try("far")).toMatchObject({ isError: true, content: expect.stringContaining("does not follow") });
  expect(other.backend.requests).toEqual([]);
});

test("a trim decides what the model sees, and a failing one shows it nothing", async () => {
  const staff = await scenario({
    backend: () => ({ people: [{ name: "Ada", salary: 9 }] }),
    tools: {
      names: { trim: "people.name" },
      nobody: { trim: "people[salary > 99]", emptyMessage: "Nobody earns that." },
      broken: { trim: "people.name + 1" },
    },
  });
  expect(await staff.try("names")).toMatchObject({
    content: "Ada",
    exchange: { response: { body: expect.stringContaining("salary") } },
  });
  expect((await staff.try("nobody")).content).toBe("Nobody earns that.");
  expect(await staff.try("broken")).toMatchObject({ isError: true, content: expect.not.stringContaining("salary") });
});

test("a change that was accepted with a 303 is a success, even if the page that follows is not", async () => {
  const shop = await scenario({
    tools: { order: { method: "POST" } },
    backend: ({ method }, response) =>
      void response.writeHead(method === "POST" ? 303 : 404, method === "POST" ? { location: "/gone" } : {}).end(),
  });
  expect(await shop.try("order")).toMatchObject({ isError: false, content: expect.stringMatching(/succeeded.*404/) });
});

test("a change is not sent again for a new token when the page after its 303 answers 401", async () => {
  const issuer = await scenario({ backend: () => ({ access_token: "a-token-of-some-length" }) });
  const shop = await scenario({
    connection: { auth: { type: "oauth2", tokenUrl: issuer.backend.url, clientId: "reins", clientSecret: "s" } },
    tools: { order: { method: "POST" } },
    backend: ({ method }, response) =>
      void response.writeHead(method === "POST" ? 303 : 401, method === "POST" ? { location: "/receipt" } : {}).end(),
  });
  expect((await shop.try("order")).isError).toBe(false);
  expect(shop.backend.requests.map(({ method }) => method)).toEqual(["POST", "GET"]);
});

test("a response that is compressed unasked is read, also an empty one", async () => {
  const bodies = { "/gzip": gzipSync("Open."), "/br": brotliCompressSync("Open."), "/gzip?empty": "" };
  const shop = await scenario({
    tools: { gzip: {}, br: {}, empty: { path: "/gzip?empty" } },
    backend: ({ url }, response) =>
      void response.writeHead(200, { "content-encoding": url.match(/\w+/)[0] }).end(bodies[url]),
  });
  for (const tool of ["gzip", "br"]) expect((await shop.try(tool)).content).toBe("Open.");
  expect((await shop.try("empty")).content).toContain("found nothing");
});

test("a key typed into a tool is refused, or where it cannot be, masked", async () => {
  const key = "0123456789abcdef";
  for (const typed of [
    { path: `/find?key=${key}` },
    { action: { headers: { Authorization: `Token ${key}` } } },
    { bindings: { api_key: { value: key } } },
  ]) {
    await expect(scenario({ tools: { typed } })).rejects.toThrow("holds a secret, and a tool is not encrypted");
  }
  const path = `/bot123456:${key}${key}/send?password=hunter2&key=customer_number&token=USDC`;
  const chat = await scenario({
    tools: { typed: { path, action: { headers: { "X-Api-Key": "letmein" } } } },
    backend: ({ url, headers }) => ({ url, headers }),
  });
  const trial = await chat.try("typed");
  expect(chat.backend.requests).toMatchObject([{ url: path, headers: { "x-api-key": "letmein" } }]);
  expect(JSON.stringify(trial)).not.toMatch(/hunter2|letmein|abcdef/);
  expect(trial.content).toContain("key=customer_number&token=USDC");
});

test("an input that no branch of the schema lists is refused, unless one invites it", async () => {
  const either = { properties: { id: text }, anyOf: [{ required: ["id"] }, { $ref: "#/$defs/ByName" }] };
  const withBranch = (ByName) => ({ inputSchema: { type: "object", ...either, $defs: { ByName } } });
  const staff = await scenario({
    tools: {
      closed: withBranch(inputs({ name: text })),
      open: withBranch({ ...inputs({ name: text }), additionalProperties: true }),
    },
  });
  expect((await staff.try("closed", { name: "Ada" })).isError).toBe(false);
  expect((await staff.try("closed", { name: "Ada", admin: true })).content).toContain("admin is not an input");
  expect((await staff.try("open", { name: "Ada", admin: true })).isError).toBe(false);
});
