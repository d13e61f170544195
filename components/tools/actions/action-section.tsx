import { useRef } from "react";
import type { Action } from "@/lib/core/definitions/actions";
import { useAgents } from "../../data/lists";
import { Field, Select, TextArea } from "../../ui/field";
import { Section } from "../../ui/layout";
import { Picker } from "../../ui/picker";
import type { ToolEditProps } from "../tool-form";
import { ACTION_KINDS } from "./action-kinds";
import { HttpAction } from "./http-action";
import { InputTable } from "./input-table";

function ActionFields({ action, onChange }: { action: Action; onChange(action: Action): void }) {
  const agents = useAgents().data ?? [];
  switch (action.kind) {
    case "http":
      return <HttpAction action={action} onChange={onChange} />;
    case "fixed":
      return (
        <Field
          label="Reply"
          hint="Text or JSON, returned whatever the input. Good for designing an agent before its API exists."
        >
          <TextArea
            rows={3}
            className="font-mono text-xs"
            value={action.reply}
            onChange={(reply) => onChange({ ...action, reply })}
          />
        </Field>
      );
    case "agent":
      return (
        <Field
          label="Agent"
          hint="It gets the input as its message, and its answer is the result. Its confirmations appear in the calling run."
        >
          <Picker
            value={action.agent}
            options={agents}
            placeholder="Choose an agent"
            onChange={(agent) => onChange({ ...action, agent })}
          />
        </Field>
      );
    default:
      return null;
  }
}

export function ActionSection({ form, edit }: ToolEditProps) {
  // Looking at another kind and coming back loses nothing.
  const left = useRef<Partial<Record<string, Action>>>({});
  function changeKind(kind: string) {
    left.current[form.action.kind] = form.action;
    edit({ action: left.current[kind] ?? ACTION_KINDS[kind]?.blank });
  }
  const kinds = Object.entries(ACTION_KINDS).map(([kind, about]): [string, string] => [kind, about?.label ?? kind]);
  return (
    <Section title="Action" text="What Reins does when the model asks.">
      <Select
        aria-label="Kind of action"
        className="max-w-56"
        value={form.action.kind}
        options={kinds}
        onChange={changeKind}
      />
      <ActionFields action={form.action} onChange={(action) => edit({ action })} />
      <InputTable form={form} edit={edit} />
    </Section>
  );
}
