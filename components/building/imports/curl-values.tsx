import { useState } from "react";
import type { Outputs } from "@/lib/api/client";
import { asText } from "@/lib/core/json/json";
import { Button } from "../../ui/button";
import { Select } from "../../ui/forms/field";

type Preview = Outputs["imports"]["previewCurl"];
type Value = Preview["values"][number];

export type Use = "model" | "fixed" | "secret";

const USES = { model: "Filled by the model", fixed: "Fixed", secret: "Secret" };

/** Every value of the command, with what a person chose for it, or else what is suggested. */
export function usesOf({ values, secrets, segments }: Preview, chosen: Map<string, Use>): (Value & { use: Use })[] {
  const suggestedFor = ({ suggested }: Value): Use => (suggested ? "model" : "fixed");
  return [...values, ...secrets, ...segments].map((one) => ({
    ...one,
    use: chosen.get(one.input) ?? (secrets.includes(one) ? "secret" : suggestedFor(one)),
  }));
}

type Props = {
  preview: Preview;
  chosen: Map<string, Use>;
  isStored: boolean;
  onChange(chosen: Map<string, Use>): void;
};

export function CurlValues({ preview, chosen, isStored, onChange }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const all = usesOf(preview, chosen);
  const shown = showsAll ? all : all.slice(0, all.length - preview.segments.length);
  function describe({ use, value, suggested, credential }: (typeof all)[number]) {
    if (use !== "secret") return value !== undefined ? asText(value) : suggested ? "A placeholder" : "Not kept";
    return credential && isStored ? "Left out: the connection sends its own" : "Encrypted, and hidden from the model";
  }
  return (
    <div className="flex flex-col items-start gap-1">
      <div className="max-h-72 w-full divide-y overflow-y-auto rounded-md border empty:hidden">
        {shown.map((one) => {
          const isPlaceholder = one.value === undefined && one.suggested;
          return (
            <div
              key={one.input}
              className="grid grid-cols-[minmax(0,1fr)_10rem] items-center gap-x-3 px-3 py-1 text-xs sm:grid-cols-[minmax(0,1fr)_5rem_minmax(0,2fr)_10rem]"
            >
              <bdi className="truncate font-mono">{one.input}</bdi>
              <span className="text-muted max-sm:hidden">{one.in}</span>
              <bdi className={`truncate max-sm:order-last ${one.use === "secret" ? "text-muted" : ""}`}>
                {describe(one)}
              </bdi>
              <Select
                aria-label={one.input}
                value={one.use}
                options={isPlaceholder ? { model: USES.model, secret: USES.secret } : USES}
                onChange={(use) => onChange(new Map(chosen).set(one.input, use))}
              />
            </div>
          );
        })}
      </div>
      {shown.length < all.length && (
        <Button small look="quiet" onClick={() => setShowsAll(true)}>
          Show the rest of the path
        </Button>
      )}
    </div>
  );
}
