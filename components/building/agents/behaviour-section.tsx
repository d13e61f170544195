import { useState } from "react";
import type { Protocol } from "@/lib/core/definitions/agent";
import { DEFAULTS, LIMITS } from "@/lib/core/limits";
import { Button } from "../../ui/button";
import { Field, LinesInput, NumberInput, Select } from "../../ui/forms/field";
import { Disclosure, Section } from "../../ui/layout";
import { ModelPicker } from "../models/model-picker";
import type { AgentEditProps } from "./agent-form";
import { OutputSchemaDialog } from "./output-schema-dialog";

const PROTOCOLS: Record<Protocol, string> = { command: "Command", native: "Native" };

const PROTOCOL_HINTS: Record<Protocol, string> = {
  command: "The model writes its thoughts and one command as JSON. Works with any model.",
  native: "The provider's own tool calling, which can make several calls at once.",
};

const OPTIONAL_LIMITS = [
  { field: "maxSeconds", label: "Time limit (seconds)", placeholder: "No limit" },
  { field: "maxTokens", label: "Token limit", placeholder: "No limit" },
  { field: "maxCost", label: "Cost limit (USD)", placeholder: "No limit" },
  { field: "searchAboveTools", label: "Tool search threshold", placeholder: `${DEFAULTS.searchAboveTools} tools` },
] as const;

export function BehaviourSection({ form, edit }: AgentEditProps) {
  const [editingOutput, setEditingOutput] = useState(false);
  const [steps, setSteps] = useState<{ typed?: number }>();
  return (
    <Section title="Behaviour">
      <Field label="Protocol" hint={PROTOCOL_HINTS[form.protocol]}>
        <Select value={form.protocol} options={PROTOCOLS} onChange={(protocol) => edit({ protocol })} />
      </Field>
      <Field label="Step limit">
        <NumberInput
          min={1}
          max={LIMITS.steps}
          step={1}
          placeholder={String(DEFAULTS.maxSteps)}
          value={steps ? steps.typed : form.maxSteps}
          onChange={(typed) => {
            setSteps({ typed });
            edit({ maxSteps: typed ?? DEFAULTS.maxSteps });
          }}
          onBlur={() => setSteps(undefined)}
        />
      </Field>
      <Disclosure label="More limits and options">
        <div className="grid grid-cols-2 gap-3">
          {OPTIONAL_LIMITS.map(({ field, label, placeholder }) => (
            <Field key={field} label={label}>
              <NumberInput
                placeholder={placeholder}
                value={form[field]}
                onChange={(limit) => edit({ [field]: limit })}
              />
            </Field>
          ))}
        </div>
        <Field label="Approval timeout (minutes)" hint="An approval request is denied if nobody decides in this time.">
          <NumberInput
            placeholder="No expiry"
            value={form.approvalMinutes}
            onChange={(approvalMinutes) => edit({ approvalMinutes })}
          />
        </Field>
        <Field
          label="Fallback model"
          hint="Takes over when the model keeps failing."
          aside={
            form.fallbackModel && (
              <Button small look="quiet" className="-my-1.5" onClick={() => edit({ fallbackModel: undefined })}>
                Remove
              </Button>
            )
          }
        >
          <ModelPicker value={form.fallbackModel} onChange={(fallbackModel) => edit({ fallbackModel })} />
        </Field>
        <Field label="Suggested messages" hint="Offered in an empty conversation.">
          <LinesInput
            placeholder="One on each line"
            lines={form.suggestions ?? []}
            onChange={(suggestions) => edit({ suggestions })}
          />
        </Field>
        <Button className="w-fit" onClick={() => setEditingOutput(true)}>
          {form.outputSchema ? "Edit the output schema" : "Require a JSON answer"}
        </Button>
      </Disclosure>
      {editingOutput && (
        <OutputSchemaDialog
          text="The final answer must be JSON that matches this schema. An answer that does not match is sent back to the model to correct."
          form={form}
          edit={edit}
          onClose={() => setEditingOutput(false)}
        />
      )}
    </Section>
  );
}
