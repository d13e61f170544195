import { startLoopback } from "./loopback";
import { startModel } from "./scripted-model";

let count = 0;

export const inputs = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });

/**
 * Sets up a scripted model, a back end, its tools and an agent that has them. Each tool is
 * `name: { method?, path?, ...fields of a tool }`, and by default takes any input to `GET /name`.
 */
export async function createScenario(
  reins,
  { script = [], backend = () => ({ ok: true }), tools = {}, agent = {}, model = {}, connection = {} },
) {
  const name = `scenario-${++count}`;
  const modelServer = await startModel(script);
  const backendServer = await startLoopback(backend);
  await reins.api("PUT", `/models/${name}`, {
    provider: "openai-compatible",
    baseUrl: `${modelServer.url}/v1`,
    model: "scripted",
    ...model,
  });
  await reins.api("PUT", `/connections/${name}`, { kind: "http", baseUrl: backendServer.url, ...connection });
  for (const [tool, { method = "GET", path = `/${encodeURIComponent(tool)}`, action, ...fields }] of Object.entries(
    tools,
  )) {
    await reins.api("PUT", `/tools/${encodeURIComponent(tool)}`, {
      description: `Does ${tool}.`,
      tags: [name],
      inputSchema: { type: "object" },
      action: action?.kind ? action : { kind: "http", connection: name, method, path, ...action },
      ...fields,
    });
  }
  await reins.api("PUT", `/agents/${name}`, {
    role: "You help.",
    model: name,
    tags: { any: [name] },
    protocol: "native",
    ...agent,
  });
  return {
    name,
    model: modelServer,
    backend: backendServer,
    run: (input = "Go.", more = {}) => reins.run(name, input, more),
    try: (tool, body = {}, more = {}) => reins.api("POST", `/tools/${encodeURIComponent(tool)}/try`, { body, ...more }),
    stop() {
      modelServer.stop();
      backendServer.stop();
    },
  };
}

export const resultsOf = (run) => run.steps.flatMap((step) => step.calls.map((call) => call.result));
