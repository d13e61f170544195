import type { Json, JsonObject } from "../json/json";
import type { RequestSettings, RequestVersion, Result } from "./events";

export type WireCall = { id: string; name: string; arguments: string };

export type Message =
  | { role: "user"; text: string }
  | {
      role: "assistant";
      text: string;
      calls: WireCall[];
      /**
       * The model that wrote the message, with its own call ids and opaque fields. They are sent only to that model.
       */
      origin?: { model: RequestSettings["model"]; callIds: (string | undefined)[]; replay?: Json };
    }
  | ({ role: "tool"; callId: string; name: string } & Result);

export type AssistantMessage = Extract<Message, { role: "assistant" }>;

export type OfferedTool = { name: string; description: string; parameters: JsonObject };

export const REQUEST_VERSION = 2 satisfies RequestVersion;

/** A request to a model, independent of the wire format. */
export type ModelRequest = {
  version: RequestVersion;
  system: string;
  messages: Message[];
  tools: OfferedTool[];
  /** A JSON Schema for the reply's text. A server that can enforce it is asked to, and the reply is still validated. */
  replySchema?: JsonObject;
};
