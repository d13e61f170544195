import type { Effect } from "@/lib/core/definitions/tool";
import { DEFAULTS, SOURCE_LIMITS } from "@/lib/core/limits";
import { confirmTextOf } from "@/lib/core/run/approvals";
import { defaultEffect, hasRule } from "@/lib/core/tools/tool-rules";
import { Checkbox, Field, Input, NumberInput, Select } from "../../../ui/forms/field";
import { Section } from "../../../ui/layout";
import type { ToolEditProps, ToolForm } from "../tool-form";
import { ApproverFields } from "./approver-fields";
import { RuleEditor } from "./rule-editor";
import { RulePreview } from "./rule-preview";

const EFFECTS: Record<Effect, string> = {
  read: "Only reads",
  repeatable: "Changes, but is safe to repeat",
  change: "Changes something",
};

const RETRY_HINTS: Record<Effect, string> = {
  read: "After a crash, the call is retried.",
  repeatable: "After a crash, the call is retried with the same idempotency key.",
  change: "If no response arrives, a person decides whether to retry the call.",
};

const CONFIRMERS = { staff: "Staff", visitor: "The visitor, or staff" };

const NO_RULE = { confirmWhen: undefined, confirmTotals: undefined, approvers: undefined };

function visitorHint(form: ToolForm): string | undefined {
  if (form.confirmedBy !== "visitor") return undefined;
  if (hasRule(form)) return "They confirm what the rule lets pass. The rest goes to staff, also after their edit.";
  return form.approvers
    ? "This has no effect while approvers are set, unless you add a rule."
    : "They can change every input.";
}

export function SafetySection({ name, form, edit }: ToolEditProps & { name: string }) {
  const usual = defaultEffect(form.action);
  const effect = form.effect ?? usual;
  const tool = { ...form, name, inputSchema: {} };
  const defaultText = confirmTextOf({ ...tool, effect: "change", confirm: undefined });
  const whenUnset = effect === "read" ? defaultText : undefined;
  const asks = confirmTextOf(tool) !== undefined;
  return (
    <Section title="Safety">
      <div className="grid max-w-2xl gap-3 sm:grid-cols-[1fr_12rem]">
        <Field label="Effect" hint={RETRY_HINTS[effect]}>
          <Select
            value={effect}
            options={EFFECTS}
            onChange={(chosen) => edit({ effect: chosen === usual ? undefined : chosen })}
          />
        </Field>
        <Field label="Timeout (seconds)">
          <NumberInput
            placeholder={
              { agent: "None", code: String(SOURCE_LIMITS.codeMs / 1000) }[form.action.kind as string] ??
              String(DEFAULTS.toolTimeoutMs / 1000)
            }
            value={form.timeoutMs && form.timeoutMs / 1000}
            onChange={(seconds) => edit({ timeoutMs: seconds && Math.round(seconds * 1000) })}
          />
        </Field>
      </div>
      <Checkbox
        value={asks}
        onChange={(ticked) =>
          edit(ticked ? { confirm: whenUnset } : { confirm: effect === "read" ? undefined : false, ...NO_RULE })
        }
      >
        Ask a person before it runs
      </Checkbox>
      {asks && (
        <>
          {/* Without its rule, the tool must ask every time, and not fall back to never. */}
          <RuleEditor form={form} edit={(patch) => edit({ confirm: form.confirm || whenUnset, ...patch })} />
          {hasRule(form) && <RulePreview name={name} form={form} />}
          <div className="grid max-w-2xl gap-3 sm:grid-cols-[1fr_12rem]">
            <Field label="Confirmation text">
              <Input
                placeholder={defaultText}
                value={form.confirm === defaultText ? "" : form.confirm || ""}
                onChange={(text) => edit({ confirm: text || whenUnset })}
              />
            </Field>
            <Field label="Who confirms in a chat" hint={visitorHint(form)}>
              <Select
                value={form.confirmedBy ?? "staff"}
                options={CONFIRMERS}
                onChange={(chosen) => edit({ confirmedBy: chosen === "staff" ? undefined : chosen })}
              />
            </Field>
          </div>
          <ApproverFields form={form} edit={edit} />
        </>
      )}
    </Section>
  );
}
