import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fromYaml, toYaml } from "../../lib/building/transfer/yaml";
import { parseJson, stringifyJson } from "../../lib/core/json/json";
import { command } from "../support/command";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const MODEL = "Demo (scripted, no AI)";
const fixed = { description: "Replies.", inputSchema: { type: "object" }, action: { kind: "fixed", reply: "Hi" } };
const pathOf = (kind, name) => `/${kind}/${encodeURIComponent(name)}`;
const exported = (more = {}) => reins.api("POST", "/exports", more);
const oneFile = (text) => [{ path: "in.yaml", text }];
const apply = (files, more = {}) => reins.request("POST", "/apply", { files, ...more });
const preview = (files, more = {}) => reins.api("POST", "/previews/apply", { files, ...more });
const refusalOf = async (text) => (await apply(oneFile(text))).body.error.message;
const subjectsOf = ({ changes }) => changes.map(({ change, subject }) => `${change} ${subject}`);
const tool = (name, more = "action: {kind: fixed, reply: Hi}") =>
  `---\nkind: tool\nname: ${name}\ndescription: Does.\ninputSchema: {type: object}\n${more}\n`;

async function specAt(path) {
  const { id, revision, updatedAt, ...spec } = parseJson((await reins.request("GET", path)).text);
  return spec;
}

const piece = fc.constantFrom(
  "no",
  "1e3",
  "~",
  "null",
  "0o7",
  "2027-01-02",
  "<<",
  "---",
  "...",
  "#",
  ": ",
  "- ",
  "|",
  '"',
  "'",
  ",",
  "{",
  " ",
  "\n",
  "\n",
  "\t",
  "\r",
  "\0",
  "\u0085",
  "\u00a0",
  "\u2028",
  "\ufeff",
  "\ud800",
  "__proto__",
  "12345678901234567890",
  "نعم",
  "😀",
);
const text = fc.oneof(
  fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join("")),
  fc.string({ unit: "binary" }),
);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(null, true, 2n ** 63n + 1n, -(10n ** 30n)),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.array(tie("json"), { maxLength: 4 }),
    fc.dictionary(text, tie("json"), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

test("any value comes back from YAML exactly, with its keys in order", () => {
  const property = fc.property(json, json, (value, row) => {
    const document = { rows: [row], value };
    const [first, second] = fromYaml(`---\n${toYaml(document)}---\n${toYaml(document)}`);
    expect(stringifyJson([first, second])).toBe(stringifyJson([document, document]));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
  expect(toYaml({ code: "if (a)\n\tb();\n", plain: ["no", "1e3", 2n ** 63n] })).toBe(
    'code: |\n  if (a)\n  \tb();\nplain: ["no", "1e3", 9223372036854775808]\n',
  );
});

test("the round trip changes nothing, and brings back exactly what was deleted", async () => {
  const names = ["Find", "find", "con", "注文を探す", "a: b?", "a* b", "…", "😀", "𝐱".repeat(64), ".git"];
  const samples = fc.sample(fc.record({ description: text, value: json }), { seed: 7, numRuns: names.length });
  for (const [i, { description, value }] of samples.entries()) {
    const inputSchema = { type: "object", properties: { z: { type: "string" }, a: { const: 2n ** 63n + 1n } } };
    await reins.api(
      "PUT",
      pathOf("tools", names[i]),
      stringifyJson({ ...fixed, description, inputSchema, tags: ["odd"], bindings: { z: { value } } }),
    );
  }
  const content = Buffer.from("item,price,since\nno,4.5,2026-01-31\n007,,2026-02-01\n").toString("base64");
  const table = await reins.api("POST", "/tables", { file: "prices.csv", content });
  await reins.api("PUT", "/tools/prices", { description: "Prices.", tags: ["odd"], ...table });
  await reins.api("PUT", "/agents/Inner", {
    role: "One.\nTwo.\n",
    model: MODEL,
    tags: { any: ["odd"] },
    layout: { a: { x: 1, y: 2 } },
  });
  await reins.api("PUT", "/tools/ask", { ...fixed, tags: ["outer"], action: { kind: "agent", agent: "Inner" } });
  await reins.api("PUT", "/agents/Outer", { role: "Ask.", model: MODEL, tags: { any: ["outer"] } });
  const calls = [{ tool: "prices", with: { search: "007" }, result: { isError: false, content: "[]" } }];
  const history = [
    { role: "user", text: "007?" },
    { role: "assistant", calls, text: "no" },
  ];
  await reins.api("PUT", "/agents/Inner/tests/yes", { input: "1e3", history, expect: { answerHas: ["no"] } });
  await reins.api("PUT", "/agents/Inner/questions", { items: [{ text: "Cost?", expected: "prices" }] });

  const { files, notes } = await exported({ agents: ["Outer"] });
  const paths = files.map(({ path }) => path);
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(names.length + 5);
  for (const path of paths)
    expect(Buffer.byteLength(path) < 265 && path).toMatch(/^\w+\/(?!con\.)[\p{L}\p{N}_+]+\.yaml$/u);
  expect(files.find(({ path }) => path === "tools/prices.yaml").text).toContain(
    'rows:\n  - ["no", 4.5, "2026-01-31"]\n  - ["007", null,',
  );
  expect(notes).toEqual([]);

  const everything = await exported({ oneFile: true });
  expect((await apply(everything.files)).body.changes).toEqual([]);
  expect((await reins.api("GET", "/tools/prices")).revision).toBe(1);

  const places = [
    "/agents/Outer",
    "/tools/ask",
    "/agents/Inner/tests/yes",
    "/agents/Inner",
    "/tools/prices",
    ...names.map((name) => pathOf("tools", name)),
  ];
  const before = await Promise.all(places.map(specAt));
  for (const place of places) await reins.api("DELETE", place);
  const { body } = await apply(
    files.map(({ path, text }) => ({ path, text: `\ufeff${text.replaceAll("\n", "\r\n")}` })),
  );
  expect(body.notes).toEqual([]);
  expect(stringifyJson(await Promise.all(places.map(specAt)))).toBe(stringifyJson(before));
  expect(await exported({ oneFile: true })).toEqual(everything);
});

test("secrets that were typed into a tool are withheld, and stay on the server that has them", async () => {
  const secrets = [
    "connection-0123456789",
    "hunter2",
    "in-query",
    "in-binding",
    "in-the-code",
    `ghp_${"a1".repeat(18)}`,
    "in-context",
  ];
  const { name } = await scenario({
    connection: { auth: { type: "bearer", token: secrets[0] } },
    agent: { role: `Use ${secrets[0]} or ${secrets[5]}.` },
    tools: {
      typed: {
        path: "/find?page=2&api_key=in-query",
        action: { headers: { "X-Api-Key": "hunter2", Accept: "text/csv" } },
        bindings: { password: { value: "in-binding" }, region: { value: "eu" } },
      },
      signs: { action: { kind: "code", code: 'const apiKey = "in-the-code";\nreturn 1;' } },
    },
  });
  await reins.api("PUT", `/agents/${name}/tests/one`, { input: "Hi", context: { accessToken: "in-context" } });
  const { files, notes } = await exported({ agents: [name], oneFile: true });
  const [{ text }] = files;
  expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
  expect(text).toMatch(/page=2&api_key=<secret withheld>.*Accept: text\/csv.*value: eu/s);
  expect(notes).toContain('A secret was withheld from the tool "typed", at action.headers.X-Api-Key.');

  const { body } = await apply(oneFile(text.replace("page=2", "page=3")));
  expect(subjectsOf(body)).toEqual(['update tool "typed"']);
  expect(JSON.stringify(body)).not.toMatch(/hunter2|in-query/);
  expect((await specAt("/tools/typed")).action).toMatchObject({
    path: "/find?page=3&api_key=in-query",
    headers: { "X-Api-Key": "hunter2" },
  });
  expect(await refusalOf(text.replace("name: typed", "name: copied"))).toMatch(
    /^in.yaml:\d+: action.path holds <secret withheld>/,
  );
});

test("what cannot be applied is named with its file and line, and nothing changes", async () => {
  const http = "action: {kind: http, connection: CRM, method: GET, path: /}";
  const bomb = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join("\n");
  const errors = {
    [tool("b", http) + tool("c", http)]:
      'in.yaml:12: There is no connection named "CRM". Add it first. (and in 1 more place)',
    "---\nkind: agent\nname: A\nrole: Hi\nmodel: GPT\ntags: {}": 'in.yaml:11: There is no model named "GPT".',
    "---\nkind: tests\nagent: Nobody\ntests: [{name: a, input: Hi}]":
      'in.yaml:10: There would be no agent named "Nobody"',
    "---\nkind: tests\nagent: SupportAgent\ntests:\n  - {name: a, input: Hi, timeZone: Mars}": "in.yaml:11: timeZone",
    [tool("b", "action:\n  kind: fixed\n  reply: Hi\n  replay: Ho")]: 'in.yaml:15: action: There is no field "replay"',
    [tool("b").replace("type: object", "type: thing")]: "in.yaml:8: The input schema is not valid",
    [tool("b").replace("type: object", "maximum: .inf")]: "in.yaml:11: A number must be finite",
    [tool("b", "action: {kind: table, file: f, columns: [{name: n, type: number}]}\nrows:\n  - [1]\n  - [x]")]:
      'in.yaml:15: rows.1: The column "n"',
    [tool("Finish")]: "in.yaml:8: Finish is a built-in command",
    [tool("sound")]: 'in.yaml:8: There is a second tool "sound"',
    "---\nkind: model": "in.yaml:8: kind: Expected `kind: agent`",
    "---\na: 1\na: 2": "in.yaml:9: This is not valid YAML: duplicated mapping key",
    [`---\na0: &a0 [x]\n${bomb}`]: "aliases expand too far",
    "---\na: &a [*a]": "nests too deeply",
  };
  for (const [text, message] of Object.entries(errors))
    expect(await refusalOf(tool("sound") + text)).toContain(message);
  expect(await refusalOf(`\`\`\`yaml\n${tool("Finish")}\`\`\``)).toContain("in.yaml:3: Finish is");
  expect((await reins.request("GET", "/tools/sound")).status).toBe(404);
  expect((await apply(oneFile("# Nothing\n"), { prune: true })).body.error.message).toContain("hold no agent");
});

test("only what a preview showed is applied, and nothing is deleted unasked", async () => {
  const [{ text }] = (await exported({ oneFile: true })).files;
  await reins.api("PUT", "/tools/extra", fixed);
  await reins.api("PUT", "/agents/SupportAgent/tests/extra", { input: "Hi" });
  expect(await preview(oneFile(text))).toMatchObject({
    changes: [],
    notes: expect.arrayContaining([expect.stringContaining("is kept")]),
  });

  const { digest } = await preview(oneFile(text), { prune: true });
  await reins.api("PUT", "/agents/Newer", { role: "Hi", model: MODEL, tags: {} });
  expect((await apply(oneFile(text), { prune: true, digest })).body.error.code).toBe("edited_elsewhere");
  const { body } = await apply(oneFile(text), { prune: true });
  expect(subjectsOf(body)).toEqual([
    'delete agent "Newer"',
    'delete test "extra" of "SupportAgent"',
    'delete tool "extra"',
  ]);
  expect((await exported({ oneFile: true })).files[0].text).toBe(text);
  expect((await reins.api("GET", "/audit?action=transfer")).items[0].details).toMatchObject({
    name: expect.stringContaining("3 deleted"),
    removed: ['agent "Newer"', 'test "extra" of "SupportAgent"', 'tool "extra"'],
  });
});

test("`reins export` keeps a folder in step, and `reins apply` shows and makes its changes", async () => {
  const at = (path) => join(reins.folder, "git", path);
  await reins.api("PUT", "/tools/before", fixed);
  await command(reins, ["export", "git"]);
  copyFileSync(at("tools/before.yaml"), at("tools/mine.yaml"));
  writeFileSync(
    at("tools/mine.yaml"),
    Buffer.from(
      `\ufeff${readFileSync(at("tools/before.yaml"), "utf8").replace("name: before", "name: mine")}`,
      "utf16le",
    ),
  );
  copyFileSync(at("tools/before.yaml"), at("tools/copy.yml"));
  await reins.api("POST", "/tools/before/rename", { to: "after" });
  const { stderr } = await command(reins, ["export", "git", "--agent", "SupportAgent"]);
  expect(stderr).toContain("0 written, 1 removed");
  expect(readdirSync(at("tools"))).toEqual(expect.arrayContaining(["mine.yaml", "copy.yml", "SearchUsers.yaml"]));

  const agent = at("agents/SupportAgent.yaml");
  writeFileSync(agent, readFileSync(agent, "utf8").replace("maxSteps: 25", "maxSteps: 9"));
  expect(await command(reins, ["apply", "git", "--check"])).toMatchObject({
    code: 5,
    stdout: expect.stringContaining("-maxSteps: 25\n+maxSteps: 9\n"),
  });
  expect((await specAt("/agents/SupportAgent")).maxSteps).toBe(25);
  expect(await command(reins, ["apply", "git"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("2 created, 1 updated"),
  });
  expect((await specAt("/agents/SupportAgent")).maxSteps).toBe(9);
});
