import type { Model } from "@/lib/core/definitions/model";
import { Field, NumberInput } from "../../ui/forms/field";

export type Prices = Partial<NonNullable<Model["prices"]>>;

const PRICES = [
  { key: "input", label: "Input price", needed: true },
  { key: "output", label: "Output price", needed: true },
  { key: "cachedInput", label: "Cached input price", needed: false },
  { key: "cacheWrite", label: "Cache write price", needed: false },
] as const;

type Props = { prices: Prices; listed?: Prices; required: boolean; onChange(prices: Prices): void };

export function PriceFields({ prices, listed, required, onChange }: Props) {
  return (
    <div className="grid grid-cols-2 gap-3">
      {PRICES.map(({ key, label, needed }) => (
        <Field key={key} label={label}>
          <NumberInput
            required={required && needed}
            placeholder={(!required && listed?.[key]?.toString()) || "$ per million tokens"}
            value={prices[key]}
            onChange={(price) => onChange({ ...prices, [key]: price })}
          />
        </Field>
      ))}
      {listed && (
        <p className="col-span-2 text-xs text-muted">
          {required
            ? "Your prices are used. Clear them to use those of the price list."
            : "Dollars per million tokens, from the price list. Type your own to replace them."}
        </p>
      )}
    </div>
  );
}
