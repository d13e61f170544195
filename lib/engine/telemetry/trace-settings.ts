import { logger } from "../../platform/logger";

export type TraceSettings = { json: boolean; content: boolean };

const setting = (name: string) => process.env[name]?.trim().toLowerCase() || undefined;

const exporterSetting = (name: string) =>
  setting(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ?? setting(`OTEL_EXPORTER_OTLP_${name}`);

/**
 * Undefined if tracing is off. The SDK reads the other OTEL_ settings itself. These variables are often set for a whole
 * cluster, so an unsupported value only logs a warning.
 */
export function traceSettings(): TraceSettings | undefined {
  const endpoint = exporterSetting("ENDPOINT");
  const protocol = exporterSetting("PROTOCOL") ?? "http/protobuf";
  const exporters = setting("OTEL_TRACES_EXPORTER") ?? "otlp";
  if (!endpoint || !exporters.includes("otlp") || setting("OTEL_SDK_DISABLED") === "true") return undefined;
  if (protocol !== "http/protobuf" && protocol !== "http/json")
    return void logger.warn("Traces are off: OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json");
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint))
    return void logger.warn("Traces are off: OTEL_EXPORTER_OTLP_ENDPOINT must be an http or https address");
  const capture = setting("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT") ?? "";
  return { json: protocol === "http/json", content: ["true", "span_only", "span_and_event"].includes(capture) };
}
