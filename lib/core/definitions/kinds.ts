import type { Agent } from "./agent";
import type { Connection } from "./connection";
import type { Model } from "./model";
import type { Tool } from "./tool";

export type Specs = { model: Model; connection: Connection; tool: Tool; agent: Agent };
export type Kind = keyof Specs;
