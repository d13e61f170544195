import type { Json, JsonObject } from "../json/json";
import type { RequestSettings, RequestVersion, Result } from "./events";

export type WireCall = { id: string; name: string; arguments: string };

export type Message =
  | { role: "user"; text: string }
  | {
      role: "assistant";
      text: string;
      calls: WireCall[];
      /** The model that wrote it, with its own ids for the calls and its opaque fields. They go back only to it. */
      origin?: { model: RequestSettings["model"]; callIds: (string | undefined)[]; replay?: Json };
    }
  | ({ role: "tool"; callId: string; name: string } & Result);

export type AssistantMessage = Extract<Message, { role: "assistant" }>;

export type OfferedTool = { name: string; description: string; parameters: JsonObject };

export const REQUEST_VERSION = 2 satisfies RequestVersion;

/** What a model is asked, before a wire format gives it a shape. */
export type ModelRequest = {
  version: RequestVersion;
  system: string;
  messages: Message[];
  tools: OfferedTool[];
  /** A JSON Schema for the reply's text. A server that can enforce it is asked to, and the reply is still validated. */
  replySchema?: JsonObject;
};
