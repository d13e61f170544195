import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withStatus } from "../support/loopback";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const TOKEN = "tok-3f9a/77c1+secret";

const open = (url) => fetch(url, { redirect: "manual" });
const cookieOf = (response) => response.headers.getSetCookie()[0];
const everythingOnDisk = () =>
  readdirSync(reins.folder)
    .map((file) => readFileSync(join(reins.folder, file), "latin1"))
    .join();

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

  test("a builder's key cannot touch models, connections or keys, and is stored only as a hash", async () => {
    const { key } = await reins.api("POST", "/keys", { name: "builder" });
    const statusOf = async (method, path) =>
      (await reins.request(method, path, method === "GET" ? undefined : {}, key)).status;
    expect([
      await statusOf("GET", "/tools"),
      await statusOf("PUT", "/models/m"),
      await statusOf("PUT", "/connections/c"),
      await statusOf("POST", "/keys"),
    ]).toEqual([200, 403, 403, 403]);
    expect(everythingOnDisk()).not.toContain(key);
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
    for (const place of [shown, everythingOnDisk(), reins.output()])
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
