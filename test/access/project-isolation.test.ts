// Walks every route of the OpenAPI document, so that a new route is covered without being listed here.
import { afterAll, beforeAll, expect, test } from "vitest";
import { exampleOf } from "../../lib/core/json/schema-example";
import { startLoopback, withStatus } from "../support/loopback";
import { newPerson, newProject, withKey } from "../support/projects";
import { createScenario } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();

/** Everything in the private project has this in its content, and no request of an outsider holds it. */
const CONTENT = "zqcontent";
/** The name of its agent, tool, model, connection, test, trigger and key. */
const NAME = "zqname";

let vault = null;
let stage = null;
let ids = null;
let routes = null;
/** Every address in a request leads here, so that no route calls a host outside the test. */
let elsewhere = null;
const outsiders = {};

beforeAll(async () => {
  elsewhere = await startLoopback(withStatus(404, {}));
  vault = await newProject(reins, "Vault");
  stage = await createScenario(vault, {
    agent: { role: CONTENT, description: CONTENT },
    tools: { [NAME]: { description: CONTENT, tags: [NAME] }, pay: { method: "POST", tags: [NAME], confirm: CONTENT } },
    backend: () => `${CONTENT} `.repeat(10_000),
    script: ({ json: { messages } }) => {
      if (messages.length > 2) return answer(CONTENT);
      return call(messages[1].content.startsWith("Pay") ? "pay" : NAME, { note: CONTENT });
    },
  });
  for (const kind of ["agents", "models", "connections"])
    await vault.api("POST", `/${kind}/${stage.name}/rename`, { to: NAME });
  await vault.api("PUT", `/agents/${NAME}`, { ...(await vault.api("GET", `/agents/${NAME}`)), tags: { any: [NAME] } });
  await vault.publish(NAME);
  await vault.api("PUT", `/agents/${NAME}/tests/${NAME}`, { input: CONTENT });
  await vault.api("PUT", `/agents/${NAME}/questions`, { items: [{ text: CONTENT, expected: NAME }] });
  await vault.api("PUT", `/agents/${NAME}/triggers/${NAME}`, { kind: "webhook", template: CONTENT });
  await vault.api("PUT", "/approvals/webhook", { url: stage.backend.url });
  const ended = await vault.run(NAME, CONTENT, { conversation: NAME });
  const waiting = await vault.run(NAME, `Pay ${CONTENT}`);
  const turn = await vault.api("POST", `/chat/${NAME}/turns`, { input: CONTENT, wait: true });
  const evaluation = await vault.api("POST", `/agents/${NAME}/evaluations`, { kind: "tests", wait: true });
  const key = await vault.api("POST", "/keys", { name: NAME });
  ids = {
    things: [ended.id, waiting.id, turn.id, evaluation.id, key.id],
    fields: {
      file: ended.steps[0].calls[0].file,
      callId: waiting.pending[0].callId,
      ids: [ended.id],
      variants: [{ snapshot: ended.snapshot }],
    },
  };

  const other = await newProject(reins, "Other");
  outsiders.key = withKey(reins, (await other.api("POST", "/keys", { name: "Outsider", role: "admin" })).key);
  outsiders.person = (await newPerson(reins, other, "builder", "outsider")).in("Other");

  const { paths } = await reins.api("GET", "/openapi.json");
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, ...operation })),
  );
});

afterAll(() => {
  stage.stop();
  elsewhere.stop();
});

const PERIOD = { from: "2020-01-01T00:00:00Z", to: "2090-01-01T00:00:00Z", periodMinutes: 1_500_000 };

/** A request that is valid as far as its schema shows, and names the private project's things wherever it can. */
function requestFor({ method, path, parameters = [], requestBody }, values) {
  const known = { ...PERIOD, step: 0, keep: 0, version: 1, kind: "tests", ...values };
  const required = parameters.filter((each) => each.in === "query" && each.required);
  const query = new URLSearchParams(required.map(({ name }) => [name, known[name] ?? "x"]));
  const schema = requestBody?.content["application/json"]?.schema;
  const fields = Object.keys(schema?.properties ?? {}).filter((field) => Object.hasOwn(values, field));
  const example = schema && JSON.parse(JSON.stringify(exampleOf(schema)).replace(/https?:\/\/[^"]*/g, elsewhere.url));
  const body = schema && { ...example, ...Object.fromEntries(fields.map((field) => [field, values[field]])) };
  return [method, `${path.replace(/\{(\w+)\}/g, (_, field) => known[field] ?? "x")}?${query}`, body];
}

const valuesFor = (id) => ({
  id,
  baseUrl: elsewhere.url,
  url: elsewhere.url,
  name: NAME,
  agent: NAME,
  model: NAME,
  connection: NAME,
  ...ids.fields,
});
const requestsFor = (route) =>
  (route.path.includes("{id}") || route.path.endsWith("/fork") ? ids.things : ids.things.slice(0, 1)).map((id) =>
    requestFor(route, valuesFor(id)),
  );

const OTHER_LISTS = [
  ["GET", `/runs?text=${CONTENT}`],
  ["GET", `/runs?tool=${NAME}`],
  ["GET", `/runs?agent=${NAME}`],
  ["GET", `/runs?conversation=${NAME}`],
  ["GET", "/runs?kind=test"],
  ["GET", `/tools?search=${CONTENT}`],
  ["GET", "/../v1/models"],
  ["GET", "/../metrics"],
];

/** All that the private project's admin can read of it. */
const contentsOfVault = () =>
  Promise.all(
    ["/agents", "/tools", "/models", "/connections", "/keys", "/runs", "/runs?kind=test", "/approvals", "/audit"]
      .concat(["tests", "questions", "triggers", "versions"].map((part) => `/agents/${NAME}/${part}`))
      .map((path) => vault.api("GET", path)),
  );

test("no list, search, chart, export or metric shows another project's names, ids or content", async () => {
  const reads = routes.filter(({ method, path }) => method === "GET" && !path.includes("{"));
  const requests = [...reads.map((route) => requestFor(route, {})), ...OTHER_LISTS];
  const isPrivate = new RegExp([CONTENT, NAME, "Vault", new URL(stage.backend.url).host, ...ids.things].join("|"));
  async function leaksTo(client) {
    const leaks = [];
    for (const request of requests) if (isPrivate.test((await client.request(...request)).text)) leaks.push(request[1]);
    return leaks;
  }
  // The same requests do find it from inside, so the check is not empty.
  expect((await leaksTo(vault)).length).toBeGreaterThan(20);
  for (const client of Object.values(outsiders)) expect(await leaksTo(client)).toEqual([]);

  const stats = await outsiders.key.api(
    ...requestFor(
      routes.find(({ path }) => path === "/stats"),
      {},
    ),
  );
  expect(stats.total.runs).toBe(0);
  expect((await outsiders.key.api("GET", "/approvals/count")).runs).toBe(0);
});

test("naming another project gets the same answer from every route as naming one that does not exist", async () => {
  for (const client of Object.values(outsiders)) {
    for (const request of routes.flatMap(requestsFor)) {
      const [real, missing] = await Promise.all(
        ["Vault", "Missing"].map((name) => client.in(name).request(...request)),
      );
      expect(real, request.join(" ")).toEqual(missing);
    }
  }
});

test("no route reads or changes another project's things by their names or ids", async () => {
  const before = await contentsOfVault();
  let reached = 0;
  for (const client of Object.values(outsiders)) {
    for (const route of routes) {
      for (const request of requestsFor(route)) {
        const { status, text } = await client.request(...request);
        const label = `${request[0]} ${request[1]}`;
        expect(text, label).not.toContain(CONTENT);
        expect(status, label).not.toBe(500);
        if (/^\/(runs|evaluations|keys|approvals\/runs)\/\{id\}|\/fork$/.test(route.path))
          expect([403, 404], label).toContain(status);
        if (status !== 400) reached++;
      }
    }
  }
  // A request that fails validation would show nothing.
  expect(reached / routes.flatMap(requestsFor).length / 2).toBeGreaterThan(0.8);
  expect(await contentsOfVault()).toEqual(before);
});

test("an evaluation cannot run another project's snapshot", async () => {
  const own = await createScenario(outsiders.key, {});
  own.stop();
  await outsiders.key.api("PUT", `/agents/${own.name}/tests/any`, { input: "Hi." });
  const plan = { kind: "tests", variants: ids.fields.variants };
  expect((await outsiders.key.request("POST", `/agents/${own.name}/evaluations`, plan)).status).toBe(404);
});

test("metrics name the project, but for the first, and an admin of the installation gets them all", async () => {
  await reins.run("SupportAgent", "Hi.");
  const { text } = await withKey(reins).request("GET", "/../metrics");
  expect(text).toContain(`reins_runs_total{project="Vault",agent="${NAME}",kind="run",status="succeeded"}`);
  expect(text).toContain('reins_runs_total{agent="SupportAgent",kind="run",status="succeeded"}');
  expect(text).toMatch(/^reins_run_duration_seconds_bucket\{le="1",project="Vault",/m);
});
