import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startLoopback } from "../../support/loopback";
import { scratchFolder, startReins } from "../../support/reins";
import { createScenario } from "../../support/scenario";
import { answer, call } from "../../support/scripted-model";
import { STREAMS, sendStream } from "./wire-formats";

const missing = ["tinyproxy", "openssl"].filter((program) => spawnSync(program, ["-h"]).error);
if (missing.length > 0) console.log(`Skipped the tests through a real proxy, which need ${missing.join(" and ")}.`);

/** Reins can resolve no host name, as in a network that is reachable only through its proxy. */
const NO_NAMES = `
  const dns = require("node:dns");
  const { lookup } = dns;
  const notFound = () => Object.assign(new Error("not found"), { code: "ENOTFOUND" });
  dns.promises.lookup = async () => { throw notFound(); };
  dns.lookup = (name, ...rest) => (name.endsWith(".test") ? rest.at(-1)(notFound()) : lookup(name, ...rest));
`;

/** Replaces the internet: tinyproxy forwards everything to this server, which answers as a provider, with TLS inside a tunnel. */
async function startOutside(tls) {
  const requests = [];
  const respond = (request, response) => {
    requests.push(request);
    request.resume().on("end", () => sendStream(response, STREAMS["chat-completions"]({ text: "From outside." })));
  };
  const secure = createTlsServer(tls, respond);
  const server = createServer(respond).on("connect", (_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    secure.emit("connection", socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { requests, port: server.address().port, stop: () => server.close() };
}

describe.skipIf(missing.length > 0)("through tinyproxy", () => {
  let [folder, outside, proxy, port, reins] = [];
  let log = "";
  const file = (name) => join(folder, name);

  const reinsWith = (login, env = {}) =>
    startReins({
      env: {
        HTTPS_PROXY: `http://${login}@127.0.0.1:${port}`,
        http_proxy: `${login}@127.0.0.1:${port}`,
        NODE_EXTRA_CA_CERTS: file("cert.pem"),
        NODE_OPTIONS: `--require ${file("no-names.cjs")}`,
        ...env,
      },
    });
  const tested = (server, baseUrl) =>
    server.api("POST", "/previews/model-test", { provider: "groq", baseUrl, model: "m", apiKey: "own-key" });

  beforeAll(async () => {
    folder = scratchFolder();
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem";
    const names = "-subj /CN=provider.test -addext subjectAltName=DNS:provider.test,DNS:api.openai.com.test";
    execFileSync("openssl", `${request} ${names}`.split(" "), { cwd: folder, stdio: "pipe" });
    outside = await startOutside({ key: readFileSync(file("key.pem")), cert: readFileSync(file("cert.pem")) });
    const placeholder = await startLoopback(() => {});
    port = new URL(placeholder.url).port;
    placeholder.stop();
    const settings = [`Port ${port}`, "Listen 127.0.0.1", "ConnectPort 443", "BasicAuth reins pass.word"];
    writeFileSync(file("conf"), [...settings, `Upstream http 127.0.0.1:${outside.port}`, ""].join("\n"));
    writeFileSync(file("no-names.cjs"), NO_NAMES);
    proxy = spawn("tinyproxy", ["-d", "-c", file("conf")]);
    await new Promise((resolve, reject) => {
      proxy.stdout.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Accepting connections")) resolve();
      });
      proxy.on("exit", () => reject(new Error(log)));
    });
    reins = await reinsWith("reins:pass%2Eword", { NO_PROXY: "other.test, .inside.test" });
  });

  afterAll(async () => {
    await reins?.stop("SIGKILL");
    proxy?.kill("SIGKILL");
    outside?.stop();
    rmSync(folder, { recursive: true });
  });

  test.each(["https", "http"])(
    "a run reaches its provider by %s, which never sees the proxy's password",
    async (scheme) => {
      const model = { baseUrl: `${scheme}://provider.test/v1`, apiKey: "own-key" };
      const stage = await createScenario(reins, { model });
      onTestFinished(stage.stop);
      expect((await stage.run()).output).toBe("From outside.");
      const { headers, socket } = outside.requests.at(-1);
      expect(headers).toMatchObject({ host: "provider.test", authorization: "Bearer own-key" });
      expect([headers["proxy-authorization"], Boolean(socket.encrypted)]).toEqual([undefined, scheme === "https"]);
    },
  );

  // The price list finds a provider by its address. Only a proxy can route that address to a test's server.
  test("a run on a listed model has a cost, with no price typed", async () => {
    const model = { baseUrl: "https://api.openai.com.test/v1", model: "gpt-4o-2024-08-06" };
    const stage = await createScenario(reins, { model });
    onTestFinished(stage.stop);
    expect((await stage.run()).cost).toBeCloseTo((200 * 2.5 + 800 * 1.25 + 50 * 10) / 1e6, 10);
  });

  test("the certificate is checked inside the tunnel", async () => {
    expect((await tested(reins, "https://impostor.test/v1")).message).toMatch(/Could not reach impostor.test.*cert/);
  });

  test("a tunnel that is refused is known to have sent nothing, even for a change", async () => {
    const stage = await createScenario(reins, {
      connection: { baseUrl: "https://provider.test:8443" },
      tools: { pay: { method: "POST", confirm: false } },
      script: [call("pay"), answer("Done.")],
    });
    onTestFinished(stage.stop);
    const run = await stage.run();
    expect([run.status, run.steps[0].calls[0].result.content]).toEqual([
      "succeeded",
      expect.stringMatching(/through the proxy.*HTTP 403/),
    ]);
  });

  test("this machine and the names in NO_PROXY are reached directly", async () => {
    const before = outside.requests.length;
    const stage = await createScenario(reins, { tools: { look: {} }, script: [call("look"), answer("Local.")] });
    onTestFinished(stage.stop);
    expect([(await stage.run()).output, stage.backend.requests.length]).toEqual(["Local.", 1]);
    expect((await tested(reins, "https://models.inside.test/v1")).message).toContain("no such host");
    expect(outside.requests).toHaveLength(before);
  });

  test("a wrong or missing password is named as the cause, and not quoted", async () => {
    const refused = await reinsWith("reins:not-this-one", { http_proxy: `127.0.0.1:${port}` });
    onTestFinished(() => refused.stop("SIGKILL"));
    for (const scheme of ["https", "http"]) {
      const { message } = await tested(refused, `${scheme}://provider.test/v1`);
      expect(message).toMatch(/through the proxy.*name and password/);
      expect(message).not.toContain("not-this-one");
    }
  });
});
