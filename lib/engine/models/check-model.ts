import type { Endpoint, Model } from "../../core/definitions/model";
import { messageOf, ReinsError } from "../../core/errors";
import { type JsonObject, tryParseJson } from "../../core/json/json";
import type { Reply } from "../../core/run/events";
import { type ModelRequest, type OfferedTool, REQUEST_VERSION } from "../../core/run/model-request";
import { withDeadline } from "../../platform/net/deadline";
import { problemWith } from "../../platform/schema/validate";
import { clientFor } from "./client";
import { ModelFailure, SCHEMA_REFUSED, SUMMARIES_REFUSED } from "./failure";

const LIST_TIMEOUT_MS = 20_000;
/** A local server may first have to load the model. */
const TEST_TIMEOUT_MS = 120_000;

const PING: OfferedTool = { name: "ping", description: "Checks the line.", parameters: { type: "object" } };

export async function listModelIds(endpoint: Endpoint, stop: AbortSignal): Promise<string[]> {
  const client = await clientFor(endpoint);
  const ids = await withDeadline(LIST_TIMEOUT_MS, stop, (signal) => client.modelIds(endpoint, signal)).catch(
    (error) => {
      throw new ReinsError("upstream_failed", `The models could not be listed. ${messageOf(error)}`);
    },
  );
  return [...new Set(ids)].sort();
}

type Findings = Pick<Model, "enforcesSchemas" | "reasoningSummaries">;

/** The prompt asks for plain text, so a reply matches this schema only if the server enforces it. */
const PROBE: JsonObject = {
  type: "object",
  properties: { probe: { anyOf: [{ enum: ["k7q"] }, { enum: [73] }] } },
  required: ["probe"],
  additionalProperties: false,
};

/** Tests a model: asks for one native call, and for one reply with an enforced schema. */
export async function testModel(model: Model, stop: AbortSignal) {
  const client = await clientFor(model);
  const began = Date.now();
  const findings: Findings = {};

  async function ask(text: string, more: Partial<ModelRequest> = {}): Promise<Reply> {
    const request: ModelRequest = {
      version: REQUEST_VERSION,
      system: "This is a connection test.",
      messages: [{ role: "user", text }],
      tools: [],
      ...more,
    };
    const asked = { ...model, ...findings, enforcesSchemas: true };
    try {
      return await withDeadline(TEST_TIMEOUT_MS, stop, (signal) =>
        client.ask(asked, request, { signal, onDelta() {} }),
      );
    } catch (error) {
      if (codeOf(error) !== SUMMARIES_REFUSED) throw error;
      findings.reasoningSummaries = false;
      return ask(text, more);
    }
  }

  /** If the server rejects tools, asks again without them, as the command protocol would. */
  async function whyNoCalls(): Promise<string | undefined> {
    try {
      const { calls } = await ask("Call the ping tool.", { tools: [PING] });
      return calls.length > 0 ? undefined : "it did not make the native call that it was asked for.";
    } catch (error) {
      if (codeOf(error) !== "model_error") throw error;
      await ask("Say OK.");
      return `with tools it failed. ${messageOf(error)}`;
    }
  }

  /** Undefined after a failure that is unrelated to the schema, or if the reply reached the output limit first. */
  async function enforcesSchemas(): Promise<boolean | undefined> {
    try {
      const { text, truncated } = await ask("Say OK, as plain text.", { replySchema: PROBE });
      if (truncated && /^\s*(\{|$)/.test(text)) return undefined;
      return !problemWith(PROBE, tryParseJson(text) ?? null, "the reply");
    } catch (error) {
      return codeOf(error) === SCHEMA_REFUSED ? false : undefined;
    }
  }

  try {
    const why = await whyNoCalls();
    findings.enforcesSchemas = await enforcesSchemas();
    const message = sentences(why, findings).filter(Boolean).join(" ");
    return { ok: true, callsTools: !why, ...findings, message, ms: Date.now() - began };
  } catch (error) {
    const message = error instanceof ModelFailure ? error.message : `No reply came: ${messageOf(error)}`;
    return { ok: false, callsTools: false, message, ms: Date.now() - began };
  }
}

const codeOf = (error: unknown) => (error instanceof ModelFailure ? error.code : undefined);

const sentences = (whyNoCalls: string | undefined, { enforcesSchemas, reasoningSummaries }: Findings) => [
  whyNoCalls ? "The model answers." : "The model answers and calls tools.",
  enforcesSchemas !== undefined && `Its server ${enforcesSchemas ? "enforces" : "does not enforce"} schemas.`,
  reasoningSummaries === false && "It gives this account no summaries of its reasoning.",
  whyNoCalls && `Use the command protocol: ${whyNoCalls}`,
];
