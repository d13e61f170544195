import { isUnmetered, type RunState } from "@/lib/core/run/run-state";
import { spentBy } from "@/lib/core/run/spending";
import { count } from "@/lib/core/text/words";
import { dollars } from "../../ui/format";

export const tokensInWords = (state: RunState): string =>
  isUnmetered(state) ? "tokens unknown" : count(state.usage.input + state.usage.output, "token");

export function costInWords(state: RunState): string {
  const total = spentBy(state).cost;
  return `cost ${dollars(state.cost)}${total === state.cost ? "" : `, with inner agents ${dollars(total)}`}`;
}
