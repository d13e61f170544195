import type { Asked, Result } from "./events";
import type { Json, JsonObject } from "./json";

export type WireCall = { id: string; name: string; arguments: string };

export type Message =
  | { role: "user"; text: string }
  | {
      role: "assistant";
      text: string;
      calls: WireCall[];
      /** Goes back only to the model that wrote it. */
      replay?: { from: Asked["model"]; data: Json };
    }
  | ({ role: "tool"; callId: string; name: string } & Result);

export type OfferedTool = { name: string; description: string; parameters: JsonObject };

/** What a model is asked, before a wire format gives it a shape. */
export type ModelRequest = { system: string; messages: Message[]; tools: OfferedTool[] };
