import type { Model } from "@/lib/core/definitions/model";
import { DEFAULTS } from "@/lib/core/limits";
import { FORMATS, formatIdOf, PROVIDERS, REASONING_EFFORTS } from "@/lib/core/providers";
import { Field, NumberInput, Select } from "../ui/field";

type Effort = NonNullable<Model["reasoningEffort"]> | "";

const EFFORTS: [Effort, string][] = [
  ["", "The model's default"],
  ...REASONING_EFFORTS.map((effort): [Effort, string] => [effort, effort]),
];

export function TuningFields({ model, onChange }: { model: Model; onChange(patch: Partial<Model>): void }) {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Temperature">
        <NumberInput value={model.temperature} onChange={(temperature) => onChange({ temperature })} />
      </Field>
      <Field label="Reasoning effort">
        <Select
          value={model.reasoningEffort ?? ""}
          options={EFFORTS}
          onChange={(effort) => onChange({ reasoningEffort: effort || undefined })}
        />
      </Field>
      <Field label="Output tokens">
        <NumberInput value={model.maxOutputTokens} onChange={(maxOutputTokens) => onChange({ maxOutputTokens })} />
      </Field>
      <Field label="Context window">
        <NumberInput
          placeholder={PROVIDERS[model.provider].contextWindow?.toString()}
          value={model.contextWindow}
          onChange={(contextWindow) => onChange({ contextWindow })}
        />
      </Field>
      <Field label="Idle timeout in seconds">
        <NumberInput
          placeholder={String(DEFAULTS.modelIdleTimeoutMs / 1000)}
          value={model.idleTimeoutMs && model.idleTimeoutMs / 1000}
          onChange={(seconds) => onChange({ idleTimeoutMs: seconds && Math.round(seconds * 1000) })}
        />
      </Field>
      <Field label="Wire format">
        <Select value={formatIdOf(model)} options={FORMATS} onChange={(format) => onChange({ format })} />
      </Field>
    </div>
  );
}
