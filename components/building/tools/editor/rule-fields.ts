// The fields that the rule editor's menus offer, and how a rule follows its inputs.

import type { Total } from "@/lib/core/definitions/approval-rule";
import { type JsonObject, stringifyJson } from "@/lib/core/json/json";
import { flatten, typeOf } from "@/lib/core/json/schema-node";
import { idOfTotal } from "@/lib/core/run/verdict";
import { type Condition, type Operator, pathOf, withInputRenamed } from "@/lib/core/tools/conditions";
import { isSecretBinding } from "@/lib/core/tools/secret-bindings";
import { propertiesOf } from "@/lib/core/tools/tool-rules";
import type { FieldMove } from "../../../schema/field-list";
import { readSchemaText } from "../../../schema/schema-text";
import type { ToolForm } from "../tool-form";

export type ValueType = "number" | "string" | "boolean";

/** `names` is the path from `input` or `user`. `choices` are the values of an enum, as literals. */
export type RuleField = { names: string[]; type: ValueType; choices?: string[] };

const MAX_DEPTH = 3;

export const OPERATORS_OF: Record<ValueType, [Operator, ...Operator[]]> = {
  number: [">", ">=", "<", "<=", "=", "!="],
  string: ["=", "!=", "contains", "not-contains", "ends", "not-ends"],
  boolean: ["=", "!="],
};

/** A number that has not been typed yet is null. Such a rule cannot be checked, so it asks. */
export const BLANKS: Record<ValueType, string> = { number: "null", string: '""', boolean: "true" };

export const typeOfLiteral = (literal: string): ValueType =>
  literal.startsWith('"') ? "string" : /^(true|false)$/.test(literal) ? "boolean" : "number";

export const USER_FIELDS = ["email", "name", "id"].map(
  (name): RuleField => ({ names: ["user", name], type: "string" }),
);

function fieldsIn(node: JsonObject, root: JsonObject, above: string[]): RuleField[] {
  return Object.entries(propertiesOf(node)).flatMap(([name, property]): RuleField[] => {
    // JSONata has no way to write a backtick in a name.
    if (name.includes("`")) return [];
    const [schema, names] = [flatten(property, root), [...above, name]];
    const choices = Array.isArray(schema.enum) ? schema.enum.map((choice) => stringifyJson(choice)) : undefined;
    const type = typeOf(schema)?.replace("integer", "number") ?? (choices?.[0] && typeOfLiteral(choices[0]));
    if (type === "object") return above.length < MAX_DEPTH ? fieldsIn(schema, root, names) : [];
    return type === "number" || type === "string" || type === "boolean" ? [{ names, type, choices }] : [];
  });
}

/** The inputs that hold one value and no secret. */
export function inputFieldsOf(form: ToolForm): RuleField[] {
  const { schema = {} } = readSchemaText(form.schemaText);
  return fieldsIn(schema, schema, ["input"]).filter(({ names: [, input = ""] }) => !isSecretBinding(form, input));
}

export const conditionOn = ({ names, type, choices }: RuleField): Condition => ({
  field: pathOf(...names),
  operator: OPERATORS_OF[type][0],
  literal: choices?.[0] ?? BLANKS[type],
});

/** A removed input stays in the rule, which then asks every time. The coach points that out. */
export function ruleWithInputMoved({ confirmWhen, confirmTotals }: ToolForm, { from, to }: FieldMove) {
  if (!to) return {};
  const renamed = (field?: string) => (field === `input.${from}` ? `input.${to}` : field);
  function follow(total: Total): Total {
    const moved = { ...total, sum: renamed(total.sum), per: renamed(total.per), id: undefined };
    // The old id keeps what has been counted so far.
    return idOfTotal(moved) === idOfTotal(total) ? moved : { ...moved, id: idOfTotal(total) };
  }
  return {
    confirmWhen: confirmWhen && withInputRenamed(confirmWhen, from, to),
    confirmTotals: confirmTotals?.map(follow),
  };
}
