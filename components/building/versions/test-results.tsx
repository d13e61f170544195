import { useQueryClient } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useEffect } from "react";
import { queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { refresh } from "../../data/refresh";
import { Progress } from "../../quality/progress";
import { PassRate } from "../../quality/tests/pass-rate";
import { useEvaluations } from "../../quality/use-evaluation";
import { Button, buttonClass } from "../../ui/button";
import { formatTime } from "../../ui/format";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { type Diff, labelOf } from "./use-versions";

function Result({ result }: { result: Diff["tests"][number]["after"] }) {
  const rate = <PassRate {...result} />;
  if (!result?.run) return rate;
  return (
    <Link href={pathTo.run(result.run)} prefetch={false} title={formatTime(result.at)} className="hover:underline">
      {rate}
    </Link>
  );
}

/** How each test did on both sides of a diff. */
export function TestResults({ agent, diff: { from, to, tests } }: { agent: string; diff: Diff }) {
  const client = useQueryClient();
  const { latest, start, isBusy } = useEvaluations(agent, "tests");
  useEffect(() => {
    if (!isBusy) return;
    return () => void refresh(client, queries.versions.diff.key());
  }, [isBusy, client]);

  if (tests.length === 0)
    return (
      <Section title="Tests">
        <p className="text-muted">With tests, you see here whether a change breaks anything before it goes out.</p>
        <Link href={pathTo.tests(agent)} className={`${buttonClass()} w-fit`}>
          Add a test
        </Link>
      </Section>
    );
  const sides = [...(from ? [{ ...from, key: "before" as const }] : []), { ...to, key: "after" as const }];
  const variants = sides
    .filter(({ key, snapshot }) => key === "after" || snapshot !== to.snapshot)
    .map(({ version, snapshot }) => (version ? { snapshot } : {}));
  return (
    <>
      <Section
        title="Tests"
        aside={
          <Button small icon={Play} busy={isBusy} onClick={() => start({ variants })}>
            {variants.length > 1 ? "Run on both" : "Run tests"}
          </Button>
        }
      >
        <table aria-label="Test results" className="w-full table-fixed">
          <thead className="text-xs text-muted">
            <tr className="*:pb-1.5 *:text-start *:font-medium">
              <th>Test</th>
              {sides.map((side) => (
                <th key={side.key} className="w-21">
                  {labelOf(side)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tests.map((test) => (
              <tr key={test.name} className="h-8 border-t">
                <td className="truncate pe-2">
                  <Link
                    href={pathTo.tests(agent, test.name)}
                    prefetch={false}
                    title={test.name}
                    className="hover:underline"
                  >
                    <bdi>{test.name}</bdi>
                  </Link>
                </td>
                {sides.map(({ key }) => (
                  <td key={key}>
                    <Result result={test[key]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Section>
      {latest?.status === "running" && <Progress evaluation={latest} />}
    </>
  );
}
