import { useState } from "react";
import type { Trigger, Webhook } from "@/lib/core/definitions/trigger";
import { api } from "../../data/api";
import { merge } from "../../data/merge";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Checkbox, Field, Input, TextArea } from "../../ui/forms/field";
import { ScheduleFields, TimeZoneField } from "./schedule-fields";

function WebhookFields({ webhook, edit }: { webhook: Webhook; edit(patch: Partial<Webhook>): void }) {
  return (
    <>
      <Field
        label="Message"
        hint="Leave empty to use the request body. {{body}} inserts the whole body, and {{body.customer.name}} inserts one field."
      >
        <TextArea
          rows={3}
          placeholder="{{body.customer.name}} wrote: {{body.text}}"
          value={webhook.template}
          onChange={(template) => edit({ template: template || undefined })}
        />
      </Field>
      <TimeZoneField value={webhook.timeZone} onChange={(timeZone) => edit({ timeZone })} />
      <Checkbox value={webhook.wait} onChange={(wait) => edit({ wait })}>
        Wait for the run, and respond with the agent's answer
      </Checkbox>
    </>
  );
}

type Props = {
  agent: string;
  /** A trigger without a name is new. */
  trigger: Trigger & { name?: string };
  onClose(): void;
};

export function TriggerDialog({ agent, trigger, onClose }: Props) {
  const [base, setBase] = useState(trigger);
  const [form, setForm] = useState(trigger);
  const edit = (patch: object) => setForm({ ...form, ...patch });
  const save = useAction(
    async () => {
      const name = (form.name ?? "").trim();
      if (!trigger.name) return api.triggers.save({ ...form, agent, name, revision: 0 });
      // Keep what someone else has changed in the meantime, such as pausing the trigger.
      const latest = await api.triggers.get({ agent, name });
      const { merged, clashes } = merge<typeof trigger>(base, form, latest);
      if (clashes.length === 0) return api.triggers.save({ ...merged, agent, name, revision: latest.revision });
      setBase(latest);
      setForm(merged);
      throw new Error("Someone else has changed the same field meanwhile. Save again to replace their change.");
    },
    { inPlace: true, onDone: onClose },
  );
  return (
    <FormDialog
      title={trigger.name ?? `New ${trigger.kind}`}
      submit={trigger.name ? "Save" : `Create ${trigger.kind}`}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!trigger.name && (
        <Field label="Name" hint="Shown beside the runs that it starts.">
          <Input required value={form.name} onChange={(name) => edit({ name })} />
        </Field>
      )}
      {form.kind === "schedule" ? (
        <ScheduleFields schedule={form} edit={edit} />
      ) : (
        <WebhookFields webhook={form} edit={edit} />
      )}
    </FormDialog>
  );
}
