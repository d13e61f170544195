import type { Asked, Result } from "./events";
import type { Json, JsonObject } from "./json";

export type WireCall = { id: string; name: string; arguments: string };

export type Message =
  | { role: "user"; text: string }
  | {
      role: "assistant";
      text: string;
      calls: WireCall[];
      /** The model that wrote it, with its own ids for the calls and its opaque fields. They go back only to it. */
      origin?: { model: Asked["model"]; callIds: (string | undefined)[]; replay?: Json };
    }
  | ({ role: "tool"; callId: string; name: string } & Result);

export type AssistantMessage = Extract<Message, { role: "assistant" }>;

export type OfferedTool = { name: string; description: string; parameters: JsonObject };

/** What a model is asked, before a wire format gives it a shape. */
export type ModelRequest = { system: string; messages: Message[]; tools: OfferedTool[] };
