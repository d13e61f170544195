import type { IncomingMessage, ServerResponse } from "node:http";
import type { Stores } from "../runner/live-run";

export type Telemetry = {
  observe(request: IncomingMessage, response: ServerResponse): void;
  sendMetrics(response: ServerResponse): Promise<void>;
  stop(): Promise<void>;
};

export async function startTelemetry(_stores: Stores): Promise<Telemetry> {
  return { observe() {}, sendMetrics: async (response) => void response.end(), stop: async () => {} };
}
