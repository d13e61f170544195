import { RULE_LIMITS, type Total } from "@/lib/core/definitions/approval-rule";
import { periodInWords } from "@/lib/core/run/verdict";
import { fieldInWords } from "@/lib/core/tools/conditions";
import { NumberInput, Select } from "../../../ui/forms/field";
import { withPresent } from "./condition-controls";
import type { RuleField } from "./rule-fields";

const PERIODS = [1, 24, 7 * 24, 30 * 24, 90 * 24, RULE_LIMITS.hours];

/** A total reads inputs by their plain names, and none inside an object. */
const pathsOf = (inputs: RuleField[]) =>
  inputs.filter(({ names }) => names.length === 2).map(({ names }) => names.join("."));

const numbersIn = (inputs: RuleField[]) => pathsOf(inputs.filter(({ type }) => type === "number"));

export function newTotal(inputs: RuleField[]): Total {
  const [sum] = numbersIn(inputs);
  return { sum, per: pathsOf(inputs).find((path) => path !== sum) ?? "user", hours: 24, over: 0 };
}

type Props = { total: Total; inputs: RuleField[]; onChange(total: Total): void };

/** The controls of one running total, which read as a sentence. */
export function TotalControls({ total, inputs, onChange }: Props) {
  const { sum = "", per = "", hours, over } = total;
  const menuOf = (values: string[], present: string, label: (value: string) => string) => ({
    className: "w-auto! max-w-48",
    value: present,
    options: withPresent(
      values.map((value) => [value, label(value)]),
      present,
      label(present),
    ),
  });
  return (
    <>
      <Select
        aria-label="What is added up"
        {...menuOf([...numbersIn(inputs), ""], sum, (path) =>
          path ? `total ${fieldInWords(path)}` : "number of calls",
        )}
        onChange={(path) => onChange({ ...total, sum: path || undefined, id: undefined })}
      />
      <Select
        aria-label="Counted per"
        {...menuOf([...pathsOf(inputs), "user", ""], per, (path) => (path ? `per ${fieldInWords(path)}` : "overall"))}
        onChange={(path) => onChange({ ...total, per: path || undefined, id: undefined })}
      />
      <Select
        aria-label="Period"
        {...menuOf(PERIODS.map(String), String(hours), (each) => `in ${periodInWords(Number(each))}`)}
        onChange={(chosen) => onChange({ ...total, hours: Number(chosen) })}
      />
      <span aria-hidden className="text-muted">
        &gt;
      </span>
      <NumberInput
        aria-label="Limit"
        placeholder="0"
        className="w-20! flex-auto"
        value={over || undefined}
        onChange={(limit = 0) => onChange({ ...total, over: Math.max(0, limit) })}
      />
    </>
  );
}
