import type { NamedTool } from "../../core/definitions/tool";
import { inputOf } from "../../core/run/verdict";
import { listed } from "../../core/text/words";
import { conditionsOf, inputsNamedIn } from "../../core/tools/conditions";
import { isSecretBinding } from "../../core/tools/secret-bindings";
import { effectOf, propertiesOf, requiredOf } from "../../core/tools/tool-rules";
import type { Finding } from "./finding";

function inputsOfRule({ confirmWhen, confirmTotals = [] }: NamedTool): string[] {
  const fields = confirmTotals.flatMap(({ sum = "", per = "" }) => [sum, per]);
  const counted = fields.filter((field) => field.startsWith("input.")).map(inputOf);
  return [...new Set([...inputsNamedIn(confirmWhen), ...counted])];
}

const isBound = ({ bindings = {} }: NamedTool, input: string) => Object.hasOwn(bindings, input);
const isListed = ({ inputSchema }: NamedTool, input: string) => Object.hasOwn(propertiesOf(inputSchema), input);

function unknownInput(tool: NamedTool): Finding | undefined {
  const unknown = inputsOfRule(tool).filter((input) =>
    isBound(tool, input) ? isSecretBinding(tool, input) : !isListed(tool, input),
  );
  if (unknown.length === 0) return undefined;
  return {
    code: "rule-unknown-input",
    title: `The approval rule names ${listed(unknown)}, which it cannot read`,
    reason: "A rule reads only the tool's inputs, and no secrets. Until this is corrected, every call asks.",
  };
}

function optionalInput(tool: NamedTool): Finding | undefined {
  const required = requiredOf(tool.inputSchema);
  const optional = inputsOfRule(tool).filter(
    (input) => isListed(tool, input) && !isBound(tool, input) && !required.includes(input),
  );
  if (optional.length === 0) return undefined;
  return {
    code: "rule-optional-input",
    title: `The approval rule names ${listed(optional)}, which a call may leave out`,
    reason: "A call that lacks a field of the rule always asks.",
    fix: {
      label: `Require ${listed(optional)}`,
      tool: { inputSchema: { ...tool.inputSchema, required: [...required, ...optional] } },
    },
  };
}

function limitWithoutTotal(tool: NamedTool): Finding | undefined {
  if (tool.confirmTotals?.length || effectOf(tool) === "read") return undefined;
  if (!conditionsOf(tool.confirmWhen)?.conditions.some(({ operator }) => operator.startsWith(">"))) return undefined;
  return {
    code: "rule-without-total",
    title: "Several small calls can get around the approval rule",
    reason: "The rule looks at one call at a time. Add a running total, such as the sum per order or per user.",
  };
}

/** The checks of a tool's approval rule. */
export const RULE_CHECKS = [unknownInput, optionalInput, limitWithoutTotal];
