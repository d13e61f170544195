import { useWorkspace } from "../../data/lists";
import { Field, TextArea } from "../../ui/forms/field";
import { swapModel } from "../canvas/gestures";
import { ModelPicker } from "../models/model-picker";
import type { InspectorProps } from "./agent-form";

export const ROLE_EXAMPLE = "You answer customers' questions about their orders.";

export function ModelField({ form, gestures }: InspectorProps) {
  const isDemo = useWorkspace().data?.demoModels.includes(form.model);
  return (
    <Field label="Model" hint={isDemo && "The demo follows a few fixed rules. Add a real model here for real answers."}>
      <ModelPicker value={form.model} onChange={(model) => gestures.perform(() => swapModel(model))} />
    </Field>
  );
}

export function RoleSection(props: InspectorProps) {
  return (
    <div className="flex flex-col gap-3 border-b p-4">
      <Field label="Role">
        <TextArea
          rows={3}
          placeholder={ROLE_EXAMPLE}
          value={props.form.role}
          onChange={(role) => props.edit({ role })}
        />
      </Field>
      <ModelField {...props} />
      <Field compact label="Description" hint="Shown to callers. They never see the role.">
        <TextArea
          rows={1}
          maxLength={2000}
          value={props.form.description}
          onChange={(description) => props.edit({ description: description || undefined })}
        />
      </Field>
    </div>
  );
}
