import type { JsonObject } from "@/lib/core/json/json";
import { STATUSES } from "@/lib/core/run/run-state";
import type { Route } from "./routes";

const field = (type: string, description: string) => ({ type, description });

const object = (properties: JsonObject, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});

const list = (items: JsonObject) => ({ type: "array", items });

const model = object({
  id: field("string", "The agent's name."),
  created: field("integer", "When its version was published, in seconds since 1970."),
});

const FOR_CALLERS = { group: "OpenAI and MCP", role: "chat", takesLimitedKeys: true } as const;

/** The routes outside the REST API, which follow other protocols and so are not in its OpenAPI document. */
export const OTHER_ROUTES: Route[] = [
  {
    ...FOR_CALLERS,
    id: "openai.complete",
    method: "POST",
    path: "/v1/chat/completions",
    summary: "Run a published agent from an OpenAI client",
    notes:
      "Parameters that are not listed here, such as `temperature` and `tools`, are ignored. If the run waits for a person, the reply says so, and the next message gets the run's answer. A failed run is a 424.",
    body: object(
      {
        model: field("string", "The agent's name."),
        messages: {
          ...list(
            object({ role: { enum: ["user", "assistant"] }, content: field("string", "Or a list of text parts.") }),
          ),
          description: "The conversation, ending with the user. Messages of other roles are ignored.",
        },
        stream: field("boolean", "Send the reply as server-sent events."),
        stream_options: object({ include_usage: field("boolean", "End with a chunk that holds `usage`.") }, []),
        user: field("string", "Separates the conversations of people who share a key."),
        metadata: object({ timeZone: field("string", "The user's time zone. Defaults to the server's.") }, []),
      },
      ["model", "messages"],
    ),
    response: object({
      choices: list(
        object({ message: object({ content: field("string", "The answer, or a note that the run is waiting.") }) }),
      ),
      usage: field("object", "The tokens of all the run's steps."),
      reins: object({ run: field("string", "The run's id."), status: { enum: [...STATUSES] } }),
    }),
    example: { body: { model: "AGENT", messages: [{ role: "user", content: "Hello" }] } },
  },
  {
    ...FOR_CALLERS,
    id: "openai.models",
    method: "GET",
    path: "/v1/models",
    summary: "List published agents as models",
    response: object({ data: list(model) }),
  },
  {
    ...FOR_CALLERS,
    id: "openai.model",
    method: "GET",
    path: "/v1/models/{name}",
    summary: "Read one published agent as a model",
    response: model,
  },
  {
    ...FOR_CALLERS,
    id: "mcp",
    method: "POST",
    path: "/mcp",
    summary: "Offer published agents as MCP tools, over Streamable HTTP",
    notes:
      "Each agent's tool takes a `message`, and a `conversation` to continue. `get_outcome` takes a `run` that was waiting for a person or still working.",
    example: {
      headers: ["Accept: application/json, text/event-stream"],
      body: { jsonrpc: "2.0", id: 1, method: "tools/list" },
    },
  },
  {
    id: "webhook",
    group: "Webhooks",
    method: "POST",
    path: "/hooks/{id}/{secret}",
    summary: "Start a published agent from another system",
    notes:
      "The agent's Triggers view makes the address, and says how the body becomes a message. A repeat with the same `Idempotency-Key` header starts nothing.",
    response: object(
      { id: field("string", "The run's id."), output: field("string", "The answer, if the webhook is set to wait.") },
      ["id"],
    ),
    example: { body: { text: "Hello" } },
  },
  {
    id: "health",
    group: "Monitoring",
    method: "GET",
    path: "/api/health",
    summary: "Answers 200 once the server is ready",
  },
  {
    id: "metrics",
    group: "Monitoring",
    method: "GET",
    path: "/metrics",
    summary: "Metrics in Prometheus's text format",
    role: "operator",
  },
];
