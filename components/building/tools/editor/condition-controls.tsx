import { stringifyJson, tryParseJson } from "@/lib/core/json/json";
import { type Condition, fieldInWords, OPERATORS, type Operator, pathOf } from "@/lib/core/tools/conditions";
import { Input, NumberInput, Select } from "../../../ui/forms/field";
import { BLANKS, conditionOn, OPERATORS_OF, type RuleField, typeOfLiteral, type ValueType } from "./rule-fields";

const ATTRIBUTE = "user.attributes.";

const TYPES: Record<ValueType, string> = { string: "Text", number: "Number", boolean: "Yes or no" };

/** A menu keeps its present value, even if that is no longer on offer. */
export const withPresent = (options: [string, string][], value: string, label: string): [string, string][] =>
  options.some(([option]) => option === value) ? options : [...options, [value, label]];

type ValueProps = { literal: string; choices?: string[]; onChange(literal: string): void };

function ValueControl({ literal, choices, onChange }: ValueProps) {
  const type = typeOfLiteral(literal);
  const common = { "aria-label": "Value", className: "w-24! flex-auto" };
  const textOf = (each: string) => String(tryParseJson(each));
  const listed = type === "boolean" ? ["true", "false"] : choices;
  if (listed) {
    const options = listed.map((choice): [string, string] => [choice, textOf(choice)]);
    return (
      <Select
        {...common}
        value={literal}
        options={withPresent(options, literal, textOf(literal))}
        onChange={onChange}
      />
    );
  }
  if (type === "string")
    return <Input {...common} value={textOf(literal)} onChange={(text) => onChange(stringifyJson(text))} />;
  return (
    <NumberInput
      {...common}
      min={undefined}
      placeholder="A number"
      value={literal === BLANKS.number ? undefined : Number(literal)}
      onChange={(number) => onChange(stringifyJson(number ?? null))}
    />
  );
}

type Props = { condition: Condition; fields: RuleField[]; onChange(condition: Condition): void };

/** The controls of one condition: a field, a comparison and a value. */
export function ConditionControls({ condition, fields, onChange }: Props) {
  const { field, operator, literal } = condition;
  const byPath = new Map(fields.map((each) => [pathOf(...each.names), each]));
  const isAttribute = field.startsWith(ATTRIBUTE);
  const attribute = isAttribute ? field.slice(ATTRIBUTE.length).replaceAll("`", "") : "";
  const attributeField = (name: string, type: ValueType) => ({ names: ["user", "attributes", name], type });
  const type = typeOfLiteral(literal);
  const options = [...byPath.keys()].map((path): [string, string] => [path, fieldInWords(path)]);
  const operators = OPERATORS_OF[type].map((each): [string, string] => [each, OPERATORS[each]]);
  return (
    <>
      <Select
        aria-label="Field"
        className="w-44!"
        value={isAttribute ? ATTRIBUTE : field}
        options={withPresent(
          [...options, [ATTRIBUTE, "the user's attribute…"]],
          isAttribute ? ATTRIBUTE : field,
          fieldInWords(field),
        )}
        onChange={(path) => onChange(conditionOn(byPath.get(path) ?? attributeField("", "string")))}
      />
      {isAttribute && (
        <>
          <Input
            aria-label="Attribute"
            placeholder="Its name"
            className="w-24!"
            value={attribute}
            onChange={(name) => onChange({ ...condition, field: ATTRIBUTE + pathOf(name.replaceAll("`", "")) })}
          />
          <Select
            aria-label="Type"
            className="w-26!"
            value={type}
            options={TYPES}
            onChange={(chosen) => onChange(conditionOn(attributeField(attribute, chosen)))}
          />
        </>
      )}
      <Select
        aria-label="Comparison"
        className="w-auto!"
        value={operator as string}
        options={withPresent(operators, operator, OPERATORS[operator])}
        onChange={(chosen) => onChange({ ...condition, operator: chosen as Operator })}
      />
      <ValueControl
        key={field}
        literal={literal}
        choices={operator === "=" || operator === "!=" ? byPath.get(field)?.choices : undefined}
        onChange={(changed) => onChange({ ...condition, literal: changed })}
      />
    </>
  );
}
