import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { sharedServer } from "../../support/shared-server";

const { reins, scenario, stored } = sharedServer();

/** As Chrome copies it. */
const formData = (...parts) =>
  `-H 'content-type: multipart/form-data; boundary=----B' --data-raw $'${parts
    .map((part) => `------B\\r\\nContent-Disposition: form-data; ${part}\\r\\n`)
    .join("")}------B--\\r\\n'`;

let count = 0;

async function imported(command, more = {}) {
  const name = `curl_${++count}`;
  await reins.api("POST", "/imports/curl", { command, name, description: "", connection: name, ...more });
  return name;
}

test("the chosen values become inputs, the rest is sent as it was, and credentials move into the connection", async () => {
  const s = await scenario({ backend: ({ headers, url }) => ({ headers, url }) });
  const command = `curl -sS '${s.backend.url}/orders/42/notes?api_key=SECRET-in-the-query&lang=en' \\
    -H 'Authorization: Bearer SECRET-in-the-header' --json '{"note":{"text":"Hi","pinned":true}}'`;
  await reins.api("POST", "/imports/curl", {
    command,
    name: "add_note",
    description: "Adds.",
    connection: "shop",
    fill: ["order_id", "text"],
  });
  const result = await s.try("add_note", { order_id: "7", text: "Late", lang: "fr" });
  expect(s.backend.requests[0]).toMatchObject({
    method: "POST",
    url: "/orders/7/notes?lang=en&api_key=SECRET-in-the-query",
    headers: { authorization: "Bearer SECRET-in-the-header" },
  });
  expect(s.backend.requests[0].json).toEqual({ note: { text: "Late", pinned: true } });
  expect(
    JSON.stringify([result, await reins.api("GET", "/tools/add_note"), await reins.api("GET", "/connections/shop")]),
  ).not.toContain("SECRET");
});

test.each([
  `$ curl -XPOST \\\r\n  "http://localhost/a" \\ \r\n  -d '{"n":1}' | jq`,
  'curl ^"http://localhost/a^" ^\n  --data-raw ^"^{^\\^"n^\\^":1^}^"',
  'curl ‘http://localhost/a’ –d ‘{"n":1}’',
  "curl “http://localhost/a” -d '{“n”:1}'",
  `# Adds one\ncurl http://localhost/a -d '{"n":1}' # it's quick`,
])("%s reads like the clean command", async (command) => {
  const preview = (text) => reins.api("POST", "/previews/curl", { command: text });
  expect(await preview(command)).toEqual(await preview(`curl http://localhost/a -d '{"n":1}'`));
});

test.each([
  ["curl http://localhost -d @order.json", "reads a file"],
  ["curl http://localhost -b cookies.txt", "reads a file"],
  [`curl http://localhost ${formData(`name="f"; filename="a.png"\\r\\n\\r\\n`)}`, "uploads a.png"],
  ["curl 'http://localhost", "never closed"],
  ["wget http://localhost", 'starts with "curl"'],
])("%s is refused with its cause", async (command, cause) => {
  expect((await reins.request("POST", "/previews/curl", { command })).body.error.message).toContain(cause);
});

/** A request as a server understands it, without the boundary, the escaping and each client's own headers. */
function understood({ method, url, headers, body }) {
  const { host, connection, accept, "user-agent": _, "content-length": __, "idempotency-key": ___, ...rest } = headers;
  const { pathname, searchParams } = new URL(url, "http://host");
  const [type, boundary] = rest["content-type"]?.split("; boundary=") ?? [];
  const isForm = type?.includes("urlencoded") && /^\w+=/.test(body);
  return {
    method,
    pathname,
    query: [...searchParams].sort(),
    headers: { ...rest, "content-type": type },
    body: boundary ? body.replaceAll(boundary, "") : isForm ? [...new URLSearchParams(body)].sort() : body,
  };
}

const runCurl = (command) => promisify(execFile)("bash", ["-c", command], { env: { PATH: process.env.PATH } });

const withCurl = test.skipIf(spawnSync("bash", ["-c", "curl --version"]).status !== 0);

withCurl.each([
  String.raw`'URL/a?filter\[status\]=open&q=\{x\}'`,
  String.raw`-g 'URL/a?q=\[1\]'`,
  String.raw`URL --json $'{"t":"it\'s “fine” – ‘really’"}'`,
  String.raw`URL --json "{\"t\":\"say “hi” for \$5\"}"`,
  "URL -H 'Content-Type: text/markdown' -d '# Title\n\n# Another \\\n^\"line'",
  "URL -H 'Content-Type: text/plain' -d '> quoted'",
  `URL ${formData(String.raw`name="a"\r\n\r\n1`, String.raw`name="note"\r\n\r\nTwo\r\nlines é`)}`,
  String.raw`URL -F 'a=1;type=text/plain;charset=utf-8;filename=x.txt' -F 'b= x ;y' -F 'c="q;\"z" ;type=a/b'`,
  `URL --form-string 'a="1";type=x'`,
  `URL --json '{"a":' --json '1}'`,
  "URL --data-urlencode '=x y*=&'",
  "URL -d a=1 --data-urlencode 'b@c=d e' --data-urlencode 'f=+'",
  "-G 'URL/a?pretty' --data-urlencode 'q=a b' --data-urlencode '=x'",
  `URL -H 'Content-Type: application/x-www-form-urlencoded' -d '{"a":1}'`,
  "URL -u a:b -H 'Authorization: Bearer z' -b a=1 -H 'Cookie: c=3' -H 'X-Empty;' -e 'http://x/;auto' -r 0-5",
])("curl %s sends what the real curl does", async (rest) => {
  const s = await scenario({});
  const command = `curl ${rest.replace("URL", s.backend.url)}`;
  await runCurl(command);
  await s.try(await imported(command, { fill: [] }));
  const [byCurl, byReins] = s.backend.requests.map(understood);
  expect(byReins).toEqual(byCurl);
});

withCurl("secrets anywhere in a command are sent, but are not stored in the clear, shown or exported", async () => {
  const s = await scenario({ backend: ({ url, headers, body }) => ({ url, headers, body }) });
  const body = {
    csrfmiddlewaretoken: "hidden-f",
    login: { accesstoken: "hidden-g", pin: 73519 },
    users: [{ password: "hidden-h" }],
    copy: "hidden-b-0123456789",
  };
  const command = `curl '${s.backend.url}/bot123456:hidden${"a1".repeat(15)}/hidden-i/send?authtoken=hidden-a&sessionId=hidden-e&key=PROJ-12' \
    -H 'x-csrftoken: hidden-b-0123456789' -H 'x-session-id: hidden-c' -H 'x-shop: hidden-j' \
    -H 'referer: http://shop.test/?token=hidden-d' --json '${JSON.stringify(body)}'`;
  const secret = { segment_2: true, "x-shop": true, pin: true };
  await runCurl(command);
  const name = await imported(command, { secret });
  const trial = await s.try(name, { key: "PROJ-12" });
  const [byCurl, byReins] = s.backend.requests.map((request) => ({ ...understood(request), body: request.json }));
  expect(byReins).toEqual(byCurl);

  const shown = [
    trial,
    await reins.api("POST", "/previews/curl", { command, secret }),
    await reins.api("GET", `/tools/${name}`),
    await reins.api("GET", `/connections/${name}`),
    await reins.api("POST", "/exports", {}),
  ];
  expect(JSON.stringify(shown)).not.toMatch(/hidden[-a]|\b73519\b/);
  expect(await stored()).not.toMatch(/hidden[-a]/);
  expect(trial.content).toContain("key=PROJ-12");
});

test("a value that is marked as no secret is kept, shown and exported", async () => {
  const s = await scenario({ backend: ({ url }) => ({ url }) });
  const command = `curl '${s.backend.url}/price?token=0xA0b86991c6218b36'`;
  const name = await imported(command, { secret: { token: false } });
  expect((await s.try(name)).content).toContain("token=0xA0b86991c6218b36");
  expect(JSON.stringify(await reins.api("POST", "/exports", {}))).toContain("0xA0b86991c6218b36");
});

test("a builder's second webhook through one connection gets a secret of its own", async () => {
  const s = await scenario({});
  const builder = await reins.keyOf("builder");
  const paths = ["a1", "b2"].map((pair) => `/hooks/${pair.repeat(12)}`);
  for (const [i, path] of paths.entries()) {
    const tool = { command: `curl ${s.backend.url}${path}`, name: `hook_${i}`, description: "", connection: s.name };
    await reins.request("POST", "/imports/curl", tool, builder);
  }
  for (const i of [0, 1]) expect(JSON.stringify(await s.try(`hook_${i}`))).toContain("/hooks/[secret]");
  expect(s.backend.requests.map(({ url }) => url)).toEqual(paths);
});
