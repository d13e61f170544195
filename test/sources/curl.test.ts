import { expect, test } from "vitest";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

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
])("%s reads like the clean command", async (command) => {
  const preview = (text) => reins.api("POST", "/previews/curl", { command: text });
  expect(await preview(command)).toEqual(await preview(`curl http://localhost/a -d '{"n":1}'`));
});

test.each([
  ["curl http://localhost -d @order.json", "reads a file"],
  ["curl 'http://localhost", "never closed"],
  ["wget http://localhost", 'starts with "curl"'],
])("%s is refused with its cause", async (command, cause) => {
  expect((await reins.request("POST", "/previews/curl", { command })).body.error.message).toContain(cause);
});
