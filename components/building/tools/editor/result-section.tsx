import { DEFAULTS } from "@/lib/core/limits";
import { Field, Input, NumberInput, TextArea } from "../../../ui/forms/field";
import { Section } from "../../../ui/layout";
import type { ToolEditProps } from "../tool-form";

export function ResultSection({ form, edit }: ToolEditProps) {
  return (
    <Section title="Result" text="What is sent back to the model.">
      <Field
        label="Trim expression"
        className="max-w-2xl"
        hint="JSONata that keeps only what the model needs. To have it written for you, try the tool and choose fields from its response."
      >
        <TextArea
          dir="ltr"
          rows={1}
          className="font-mono text-xs"
          placeholder="Keep the whole response"
          value={form.trim}
          onChange={(trim) => edit({ trim: trim || undefined })}
        />
      </Field>
      <div className="grid max-w-2xl gap-3 sm:grid-cols-[1fr_10rem]">
        <Field label="Message for an empty result">
          <Input
            placeholder="The call succeeded, and found nothing."
            value={form.emptyMessage}
            onChange={(message) => edit({ emptyMessage: message || undefined })}
          />
        </Field>
        <Field label="Length limit (characters)">
          <NumberInput
            placeholder={String(DEFAULTS.maxResultLength)}
            value={form.maxResultLength}
            onChange={(maxResultLength) => edit({ maxResultLength })}
          />
        </Field>
      </div>
    </Section>
  );
}
