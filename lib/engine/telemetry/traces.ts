import { setTimeout as sleep } from "node:timers/promises";
import { ROOT_CONTEXT, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { version } from "../../../package.json";
import { logger } from "../../platform/logger";
import type { Observer } from "./activities";
import { clipped, contentOf } from "./span-content";
import { outlineOf, traceIdOf } from "./spans";
import type { TraceSettings } from "./trace-settings";

/** How long a stopping server waits for the collector to take its last spans. */
const FLUSH_MS = 3000;

/** The SDK drops spans silently. This wrapper logs a warning, once for each outage. */
function reporting(exporter: SpanExporter): SpanExporter {
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !failing) logger.warn({ err: result.error }, "Traces cannot be sent to the collector");
        if (!result.error && failing) logger.info("Traces are being sent again");
        failing = Boolean(result.error);
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

export function startTraces({ json, content }: TraceSettings): { record: Observer; stop(): Promise<unknown> } {
  // The SDK has no parameter for ids, but it calls the id generator when a span starts.
  const next = { traceId: "", spanId: "" };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "reins", "service.version": version }))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    spanProcessors: [new BatchSpanProcessor(reporting(json ? new JsonExporter() : new ProtobufExporter()))],
  });
  const tracer = provider.getTracer("reins", version);

  return {
    record(commit, activities) {
      const traceId = traceIdOf(commit);
      next.traceId = traceId;
      // The root span is created last. To get the sampler's decision now, start a span that is never ended or sent.
      if (!tracer.startSpan("sampling", {}, ROOT_CONTEXT).isRecording()) return;
      for (const activity of activities) {
        const { name, kind, id, parent, attributes } = outlineOf(commit, activity);
        const context = parent
          ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: parent, traceFlags: TraceFlags.SAMPLED })
          : ROOT_CONTEXT;
        next.spanId = id;
        const span = tracer.startSpan(name, { kind, attributes, startTime: activity.start }, context);
        if (content) span.setAttributes(contentOf(commit, activity));
        if (activity.error)
          span.setStatus({
            code: SpanStatusCode.ERROR,
            message: content ? clipped(activity.error.message) : undefined,
          });
        span.end(activity.end);
      }
    },
    // A failure has been logged by the exporter.
    stop: () => Promise.race([provider.shutdown().catch(() => {}), sleep(FLUSH_MS, undefined, { ref: false })]),
  };
}
