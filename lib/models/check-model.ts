import type { Endpoint, Model } from "../core/definitions/model";
import { type ModelRequest, type OfferedTool, REQUEST_VERSION } from "../core/model-request";
import { messageOf, Refusal } from "../core/refusal";
import { withDeadline } from "../net/deadline";
import { ModelFailure } from "./failure";
import { clientFor } from "./formats";

const LIST_TIMEOUT_MS = 20_000;
/** A local server may first have to load the model. */
const TEST_TIMEOUT_MS = 120_000;

const PING: OfferedTool = { name: "ping", description: "Checks the line.", parameters: { type: "object" } };

export async function listModelIds(endpoint: Endpoint, stop: AbortSignal): Promise<string[]> {
  const client = await clientFor(endpoint);
  const ids = await withDeadline(LIST_TIMEOUT_MS, stop, (signal) => client.modelIds(endpoint, signal)).catch(
    (error) => {
      throw new Refusal("upstream_failed", `The models could not be listed. ${messageOf(error)}`);
    },
  );
  return [...new Set(ids)].sort();
}

/** Asks for one native call. A server that refuses tools is asked again without, as the command protocol would. */
export async function testModel(model: Model, stop: AbortSignal) {
  const client = await clientFor(model);
  const began = Date.now();
  const report = (ok: boolean, callsTools: boolean, message: string) => ({
    ok,
    callsTools,
    message,
    ms: Date.now() - began,
  });
  function ask(text: string, tools: OfferedTool[]) {
    const request: ModelRequest = {
      version: REQUEST_VERSION,
      system: "This is a connection test.",
      messages: [{ role: "user", text }],
      tools,
    };
    return withDeadline(TEST_TIMEOUT_MS, stop, (signal) => client.ask(model, request, { signal, onDelta() {} }));
  }
  const commandOnly = (why: string) => report(true, false, `The model answers. Use the command protocol: ${why}`);
  const failed = (error: unknown) =>
    report(false, false, error instanceof ModelFailure ? error.message : `No reply came: ${messageOf(error)}`);

  try {
    const { calls } = await ask("Call the ping tool.", [PING]);
    return calls.length > 0
      ? report(true, true, "The model answers and calls tools.")
      : commandOnly("it did not make the native call that it was asked for.");
  } catch (error) {
    if (!(error instanceof ModelFailure && error.code === "model_error")) return failed(error);
    return ask("Say OK.", []).then(() => commandOnly(`with tools it failed. ${error.message}`), failed);
  }
}
