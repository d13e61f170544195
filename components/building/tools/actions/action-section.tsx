import { useRef } from "react";
import type { Action } from "@/lib/core/definitions/actions";
import { Select } from "../../../ui/forms/field";
import { Section } from "../../../ui/layout";
import type { ToolEditProps } from "../tool-form";
import { ActionFields } from "./action-fields";
import { ACTION_KINDS } from "./action-kinds";
import { EncryptSecrets } from "./encrypt-secrets";
import { InputTable } from "./input-table";

export function ActionSection({ form, edit }: ToolEditProps) {
  // Remembers the action of each kind, so that switching to another kind and back loses nothing.
  const previous = useRef<Partial<Record<string, Action>>>({});
  function changeKind(kind: Action["kind"]) {
    previous.current[form.action.kind] = form.action;
    edit({ action: previous.current[kind] ?? ACTION_KINDS[kind].blank });
  }
  const kinds = Object.entries(ACTION_KINDS).map(([kind, { label }]) => [kind, label] as [Action["kind"], string]);
  return (
    <Section title="Action" text="What Reins does when the model asks.">
      <Select
        aria-label="Kind of action"
        className="max-w-56"
        value={form.action.kind}
        options={kinds}
        onChange={changeKind}
      />
      <ActionFields form={form} edit={edit} />
      {form.action.kind === "http" && <EncryptSecrets action={form.action} form={form} edit={edit} />}
      <InputTable form={form} edit={edit} />
    </Section>
  );
}
