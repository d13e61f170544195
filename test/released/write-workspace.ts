// Fills a server with a little of everything, and notes what it then answers. scripts/pin-release.js runs it.
import { PROVIDERS } from "../../lib/core/definitions/providers";
import { STREAMS, sendStream } from "../engine/models/wire-formats";
import { startLoopback } from "../support/loopback";
import { ADMIN_KEY } from "../support/reins";
import { createScenario, inputs } from "../support/scenario";
import { answer, call, raw } from "../support/scripted-model";

export const PERSON = { name: "Ada", email: "ada@example.com", password: "a long password" };

const base64 = (text) => Buffer.from(text).toString("base64");

/** A schema with something for each provider to object to. */
const AWKWARD = {
  ...inputs({ "filter[id]": { type: "integer" }, place: { $ref: "#/$defs/place" } }, []),
  $defs: { place: { oneOf: [{ const: "here" }, { type: "string", pattern: "^x", maxLength: 5000 }] } },
};

const MODEL_IDS = { anthropic: "claude-sonnet-4-5", openrouter: "anthropic/claude-sonnet-4.5", openai: "gpt-5" };

/** Does what the user's message says, such as `call pay`, and then answers. */
function obey({ json }) {
  const [, name, body] = json.messages.at(-1).content.match(/^call (\S+) ?(.*)/) ?? [];
  return name ? call(name, JSON.parse(body || "{}")) : answer("Done.");
}

async function runOnEachProvider(reins, sent) {
  const settings = [{}, { temperature: 0.2, reasoningEffort: "low" }, { reasoningEffort: "none" }];
  for (const [provider, { format }] of Object.entries(PROVIDERS)) {
    for (const [i, protocol] of ["native", "command", "native"].entries()) {
      const command = (name, body) => ({ text: JSON.stringify({ thoughts: {}, command: { name, body } }) });
      const replies =
        protocol === "native"
          ? [{ text: "Looking.", calls: [{ id: "call_1", name: "look", arguments: "{}" }] }, {}, { text: "Done." }]
          : [command("look", {}), { text: "{Hm" }, command("Finish", { answer: "Done." })];
      const server = await startLoopback((_, response) =>
        sendStream(response, STREAMS[format]({ thought: "Think.", ...replies.shift() })),
      );
      const stage = await createScenario(reins, {
        model: { provider, baseUrl: `${server.url}/v1`, model: MODEL_IDS[provider] ?? "m", ...settings[i] },
        agent: { protocol },
        tools: { look: { inputSchema: AWKWARD } },
      });
      sent[(await stage.run()).id] = server.requests.map(({ body }) => body);
      stage.stop();
      server.stop();
    }
  }
}

async function addEveryKindOfTool(reins, desk, inner) {
  const put = (name, action, more) =>
    reins.api("PUT", `/tools/${name}`, { description: name, tags: [desk], inputSchema: inputs({}), action, ...more });
  await reins.api("PUT", "/connections/db", { kind: "postgres", baseUrl: "postgresql://127.0.0.1:9/shop" });
  await reins.api("PUT", "/connections/mcp", { kind: "mcp", baseUrl: "http://127.0.0.1:9/mcp" });
  const table = await reins.api("POST", "/tables", { file: "p.csv", content: base64("item,price\nTea,3.5\nشاي,4\n") });
  await put("prices", table.action, { inputSchema: table.inputSchema });
  await put("motto", { kind: "fixed", reply: "Slowly." });
  await put("sum", { kind: "code", code: "return 1 + 2" });
  await put("orders", { kind: "sql", connection: "db", statement: "select 1" });
  await put("echo", { kind: "mcp", connection: "mcp", tool: "echo" });
  await put("delegate", { kind: "agent", agent: inner }, { inputSchema: inputs({ task: { type: "string" } }) });
}

async function addPerson(reins) {
  const { link } = await reins.api("POST", "/invitations", { role: "builder" });
  await fetch(`${reins.url}/api/auth/join`, {
    method: "POST",
    headers: { origin: reins.url, "content-type": "application/json" },
    body: JSON.stringify({ token: new URL(link).hash.slice(1), ...PERSON }),
  });
  await reins.api("POST", "/invitations", { role: "operator", note: "Unused" });
}

export async function writeWorkspace(reins) {
  /** The bodies that the model's server really received, by run. */
  const sent = {};
  await runOnEachProvider(reins, sent);

  const inner = await createScenario(reins, { script: obey, tools: { wire: { method: "POST" } } });
  const desk = await createScenario(reins, {
    script: (request) => (request.body.includes("mumble") ? raw("{mumble") : obey(request)),
    agent: { protocol: "command" },
    connection: { auth: { type: "bearer", token: "a token that must survive" } },
    tools: { look: { maxResultLength: 100 }, pay: { method: "POST" }, hang: { method: "POST", timeoutMs: 200 } },
    backend: ({ url }) => (url === "/hang" ? undefined : { rows: Array(30).fill("a row") }),
  });
  const searcher = await createScenario(reins, { script: obey, agent: { searchAboveTools: 0 }, tools: { find: {} } });
  await addEveryKindOfTool(reins, desk.name, inner.name);
  async function recorded(stage, start) {
    const from = stage.model.requests.length;
    const run = await start();
    sent[run.id] = stage.model.requests.slice(from).map(({ body }) => body);
    return run;
  }
  const run = (input, more) => recorded(desk, () => desk.run(input, more));

  const path = `/agents/${desk.name}`;
  for (const role of ["First.", "Second.", "Third."]) {
    await reins.api("PUT", path, { ...(await reins.api("GET", path)), role });
    await reins.publish(desk.name);
  }
  await reins.api("POST", `${path}/rollback`, { version: 2 });

  const first = await run("call look", { conversation: "1001", context: { customer: "alice" } });
  await run("call prices", { conversation: "1001", context: { customer: "alice" }, timeZone: "Asia/Shanghai" });
  await run("call sum", { version: 1 });
  await run("call nothing");
  await run("mumble");
  await recorded(searcher, () => searcher.run('call SearchTools {"query":"find"}'));
  await run("call look", { faults: { look: { kind: "status", status: 500 } } });
  await reins.api("POST", `/runs/${first.id}/forks`, { keep: 1, wait: true });
  await reins.decide(await desk.run("call pay"), "approve", { body: { amount: 2 }, note: "Less." });
  await reins.api("POST", `/runs/${(await desk.run("call pay")).id}/cancel`, {});
  await desk.run('call delegate {"task":"Greet."}');
  const waiting = {
    confirm: (await run('call pay {"amount":5}')).id,
    nested: (await run('call delegate {"task":"call wire"}')).id,
    unknown: (await reins.decide(await desk.run("call hang"), "approve")).id,
  };

  await reins.api("POST", `/runs/${first.id}/tests`, {});
  await reins.api("PUT", `${path}/questions`, { items: [{ text: "call look", expected: "look" }] });
  const evaluation = await reins.api("POST", `${path}/evaluations`, { kind: "tests", wait: true });
  await reins.api("PUT", `${path}/triggers/hook`, { kind: "webhook", template: "{{body.text}}", wait: true });
  await reins.api("PUT", `${path}/triggers/daily`, {
    kind: "schedule",
    cron: "0 9 * * *",
    message: "Hi.",
    paused: true,
  });
  await reins.api("PUT", `${path}/chat-link`, {});
  await addPerson(reins);
  const key = await reins.keyOf("operator", { agent: desk.name });
  const chat = (await reins.request("POST", `/chat/${desk.name}/turns`, { input: "Hi.", wait: true }, key)).body;

  // Runs of a deleted agent whose name is used again, and runs of a renamed agent and tool.
  const gone = await createScenario(reins, { script: obey });
  const orphan = (await gone.run()).id;
  const spec = { role: "The second of its name.", model: gone.name, tags: {} };
  await reins.api("DELETE", `/agents/${gone.name}`);
  await reins.api("PUT", `/agents/${gone.name}`, spec);
  await searcher.run("call find");
  await reins.api("POST", `/agents/${searcher.name}/rename`, { to: "Searcher" });
  await reins.api("POST", "/tools/find/rename", { to: "seek" });
  for (const stage of [inner, desk, searcher, gone]) stage.stop();

  const namesIn = async (list) => (await reins.api("GET", `${list}?limit=1000`)).items;
  const paths = [
    ...["/people", "/keys", `/evaluations/${evaluation.id}`, "/approvals/count"],
    ...["tests", "tests/call look", "questions", "versions", "versions/1"].map((part) => `${path}/${part}`),
  ];
  for (const kind of ["/models", "/connections", "/tools", "/agents"])
    for (const { name } of await namesIn(kind)) paths.push(`${kind}/${encodeURIComponent(name)}`);
  for (const kind of ["run", "fork", "rehearsal", "test"])
    for (const { id } of (await reins.api("GET", `/runs?kind=${kind}&limit=1000`)).items) paths.push(`/runs/${id}`);
  const answers = {};
  for (const each of paths) answers[each] = await reins.api("GET", each);

  Object.assign(reins.settings, { REINS_URL: reins.url, REINS_API_KEY: ADMIN_KEY });
  return {
    names: { desk: desk.name, inner: inner.name, reused: gone.name },
    key,
    chat,
    orphan,
    waiting,
    hook: new URL((await reins.api("GET", `${path}/triggers/hook`)).state.address).pathname,
    chatLink: new URL((await reins.api("GET", `${path}/chat-link`)).url).pathname,
    sent,
    answers,
    yaml: reins.cli("export", "--agent", desk.name),
  };
}
