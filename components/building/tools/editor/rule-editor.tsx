import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { RULE_LIMITS, type Total } from "@/lib/core/definitions/approval-rule";
import { type Condition, conditionsOf, expressionOf } from "@/lib/core/tools/conditions";
import { hasRule } from "@/lib/core/tools/tool-rules";
import { Button, IconButton } from "../../../ui/button";
import { CodeArea, Field, Select } from "../../../ui/forms/field";
import type { ToolEditProps } from "../tool-form";
import { ConditionControls } from "./condition-controls";
import { conditionOn, inputFieldsOf, type RuleField, USER_FIELDS } from "./rule-fields";
import { newTotal, TotalControls } from "./total-controls";

function Row({
  label,
  lead,
  onRemove,
  children,
}: {
  label: string;
  lead: ReactNode;
  onRemove(): void;
  children: ReactNode;
}) {
  return (
    <fieldset aria-label={label} className="flex min-w-0 items-start gap-1.5">
      <div className="flex min-h-8 w-17 shrink-0 items-center text-muted">{lead}</div>
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-1.5">{children}</div>
      <IconButton label={`Remove ${label.toLowerCase()}`} icon={X} onClick={onRemove} />
    </fieldset>
  );
}

/** Builds a tool's approval rule from menus. An expression that the menus cannot show is edited as text. */
export function RuleEditor({ form, edit }: ToolEditProps) {
  const { confirmWhen, confirmTotals: totals = [] } = form;
  const [wantsText, setWantsText] = useState(false);
  const read = conditionsOf(confirmWhen);
  const { join = "or", conditions = [] } = (!wantsText && read) || {};
  const asText = wantsText || !read;
  const inputs = inputFieldsOf(form);
  const fields = [...inputs, ...USER_FIELDS];
  const likeliest = (fields.find(({ type }) => type === "number") ?? fields[0]) as RuleField;

  const setConditions = (changed: Condition[]) => edit({ confirmWhen: expressionOf({ join, conditions: changed }) });
  const setTotals = (changed: Total[]) => edit({ confirmTotals: changed.length > 0 ? changed : undefined });
  const joinMenu = (
    <Select
      aria-label="How conditions combine"
      value={join}
      options={{ or: "or", and: "and" }}
      onChange={(chosen) => edit({ confirmWhen: expressionOf({ join: chosen, conditions }) })}
    />
  );
  return (
    <fieldset aria-label="Approval rule" className="flex max-w-2xl min-w-0 flex-col gap-2">
      {!hasRule(form) && !asText && <p className="text-muted">Every call asks. Add a rule to ask only about some.</p>}
      {asText && (
        <Field label="Ask when" hint="JSONata over input and user, such as input.amount > 50.">
          <CodeArea
            value={confirmWhen}
            onChange={(text) => {
              // Otherwise the menus would take over in the middle of typing.
              setWantsText(true);
              edit({ confirmWhen: text || undefined });
            }}
          />
        </Field>
      )}
      {[...conditions.entries()].map(([i, condition]) => (
        <Row
          key={i}
          label={`Condition ${i + 1}`}
          lead={i === 0 ? "Ask when" : i === 1 ? joinMenu : join}
          onRemove={() => setConditions(conditions.toSpliced(i, 1))}
        >
          <ConditionControls
            condition={condition}
            fields={fields}
            onChange={(changed) => setConditions(conditions.with(i, changed))}
          />
        </Row>
      ))}
      {[...totals.entries()].map(([i, total]) => (
        <Row
          key={i}
          label={`Running total ${i + 1}`}
          lead={confirmWhen || i > 0 ? "Or when" : "Ask when"}
          onRemove={() => setTotals(totals.toSpliced(i, 1))}
        >
          <TotalControls total={total} inputs={inputs} onChange={(changed) => setTotals(totals.with(i, changed))} />
        </Row>
      ))}
      <div className="flex flex-wrap gap-1.5">
        {!asText && (
          <Button small icon={Plus} onClick={() => setConditions([...conditions, conditionOn(likeliest)])}>
            Add a condition
          </Button>
        )}
        {totals.length < RULE_LIMITS.totals && (
          <Button small icon={Plus} onClick={() => setTotals([...totals, newTotal(inputs)])}>
            Add a running total
          </Button>
        )}
        {read && (
          <Button small look="quiet" onClick={() => setWantsText(!wantsText)}>
            {wantsText ? "Use the menus" : "Write an expression"}
          </Button>
        )}
      </div>
      {hasRule(form) && (
        <p className="text-xs text-muted">A call also asks if a field that the rule names is missing.</p>
      )}
    </fieldset>
  );
}
