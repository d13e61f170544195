import { count } from "@/lib/core/phrases";
import { isUnmetered, type RunState } from "@/lib/core/run-state";
import { spentBy } from "@/lib/core/spent";
import { dollars } from "../ui/format";

export const tokensInWords = (state: RunState): string =>
  isUnmetered(state) ? "tokens unknown" : count(state.usage.input + state.usage.output, "token");

export function costInWords(state: RunState): string {
  const total = spentBy(state).cost;
  return `cost ${dollars(state.cost)}${total === state.cost ? "" : `, with inner agents ${dollars(total)}`}`;
}
