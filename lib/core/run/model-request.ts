import type { Json, JsonObject } from "../json/json";
import type { RequestSettings, Result } from "./events";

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

/**
 * Requests are never stored, but rebuilt from the log. So each step records the version of the rules that built its
 * request, and any change to what is sent for the same log needs a new version.
 */
export type RequestVersion = 1 | 2;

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
