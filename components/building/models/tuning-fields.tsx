import type { Model, PriceListEntry } from "@/lib/core/definitions/model";
import {
  asksForSummaries,
  contextWindowOf,
  enforcesSchemas,
  takesTemperature,
} from "@/lib/core/definitions/model-features";
import { FORMATS, formatIdOf, REASONING_EFFORTS } from "@/lib/core/definitions/providers";
import { DEFAULTS } from "@/lib/core/limits";
import { Checkbox, Field, NumberInput, Select } from "../../ui/forms/field";

type Effort = NonNullable<Model["reasoningEffort"]> | "";

const EFFORTS: [Effort, string][] = [
  ["", "The model's default"],
  ...REASONING_EFFORTS.map((effort): [Effort, string] => [effort, effort]),
];

type Props = { model: Model; listed: PriceListEntry; onChange(patch: Partial<Model>): void };

export function TuningFields({ model, listed, onChange }: Props) {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Temperature">
        {takesTemperature(model) ? (
          <NumberInput value={model.temperature} onChange={(temperature) => onChange({ temperature })} />
        ) : (
          <NumberInput disabled placeholder="Not supported by Claude" value={undefined} onChange={() => {}} />
        )}
      </Field>
      <Field label="Reasoning effort">
        <Select
          value={model.reasoningEffort ?? ""}
          options={EFFORTS}
          onChange={(effort) => onChange({ reasoningEffort: effort || undefined })}
        />
      </Field>
      <Field label="Output token limit">
        <NumberInput value={model.maxOutputTokens} onChange={(maxOutputTokens) => onChange({ maxOutputTokens })} />
      </Field>
      <Field label="Context window">
        <NumberInput
          placeholder={contextWindowOf(model, listed)?.toString()}
          value={model.contextWindow}
          onChange={(contextWindow) => onChange({ contextWindow })}
        />
      </Field>
      <Field label="Idle timeout (seconds)">
        <NumberInput
          placeholder={String(DEFAULTS.modelIdleTimeoutMs / 1000)}
          value={model.idleTimeoutMs && model.idleTimeoutMs / 1000}
          onChange={(seconds) => onChange({ idleTimeoutMs: seconds && Math.round(seconds * 1000) })}
        />
      </Field>
      <Field label="API format">
        <Select value={formatIdOf(model)} options={FORMATS} onChange={(format) => onChange({ format })} />
      </Field>
      <div className="col-span-2 flex flex-col">
        <Checkbox value={enforcesSchemas(model)} onChange={(enforcesSchemas) => onChange({ enforcesSchemas })}>
          The server enforces schemas <span className="text-xs text-muted">Detected by Test</span>
        </Checkbox>
        {formatIdOf(model) === "responses" && (
          <Checkbox value={asksForSummaries(model)} onChange={(reasoningSummaries) => onChange({ reasoningSummaries })}>
            Request reasoning summaries
          </Checkbox>
        )}
      </div>
    </div>
  );
}
