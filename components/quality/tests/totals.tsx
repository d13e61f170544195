import { type Evaluation, hasPassed } from "@/lib/core/evaluation";
import { sumOfCosts } from "@/lib/core/run/spending";
import { count } from "@/lib/core/text/words";
import { dollars, duration, formatTime } from "../../ui/format";
import type { Results } from "./results";

type Props = { evaluation: Evaluation; results: Results; tests: number };

export function Totals({ evaluation: { variants, createdAt }, results, tests }: Props) {
  return (
    <dl aria-label="Totals" className="flex shrink-0 flex-wrap gap-x-10 gap-y-3 border-b px-4 py-3">
      {[...variants.entries()].map(([variant, { label }]) => {
        const byTest = [...results.values()].map((byVariant) => byVariant[variant] ?? []);
        const own = byTest.flat();
        const notRun = tests - byTest.filter((caseResults) => caseResults.length > 0).length;
        const cost = own.reduce<number | undefined>((sum, result) => sumOfCosts(sum, result.cost), 0);
        const ms = own.reduce((sum, { ms }) => sum + ms, 0) / own.length;
        return (
          <div key={variant}>
            <dt className="text-xs text-muted">
              {variants.length > 1 && `${variant + 1}. `}
              {label}
            </dt>
            <dd className="text-base font-semibold">
              {own.filter(hasPassed).length} of {own.length} passed
              {notRun > 0 && <span className="text-waiting">, {count(notRun, "test")} not run</span>}
            </dd>
            <dd className="text-xs text-muted">
              {own.length > 0 && `${duration(ms)} each · cost ${dollars(cost)} · `}
              {formatTime(createdAt)}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
