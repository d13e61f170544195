import { useId } from "react";

type Props<Value> = {
  legend: string;
  value: Value;
  options: { value: Value; label: string; text: string }[];
  onChange(value: Value): void;
};

/** A choice in which each option needs a few words of explanation. */
export function RadioGroup<Value extends string>({ legend, value, options, onChange }: Props<Value>) {
  const name = useId();
  return (
    <fieldset>
      <legend className="mb-1 text-xs font-medium">{legend}</legend>
      <div className="grid grid-cols-[auto_auto_1fr] gap-x-2.5 gap-y-1">
        {options.map((option) => (
          <label key={option.value} className="col-span-full grid min-h-6 grid-cols-subgrid items-baseline">
            <input
              type="radio"
              name={name}
              className="translate-y-0.5"
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span className="font-medium">{option.label}</span>
            <span className="text-muted">{option.text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
