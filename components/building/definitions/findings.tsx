import { Lightbulb } from "lucide-react";
import type { Outputs } from "@/lib/api/client";
import { pathTo } from "../../data/paths";
import { Button } from "../../ui/button";
import { Link } from "../../ui/navigation";

export type Finding = Outputs["previews"]["tool"]["findings"][number];

type Props = {
  findings: Finding[];
  linkToTools?: boolean;
  /** Disables the fixes. A fix that was computed for older text would overwrite the current text. */
  stale?: boolean;
  onFix(finding: Finding): void;
};

export function Findings({ findings, linkToTools, stale, onFix }: Props) {
  return (
    <ul aria-label="Coach's findings" className="flex flex-col gap-3">
      {findings.map((finding) => (
        <li key={`${finding.tool}/${finding.code}`} className="flex gap-2">
          <Lightbulb className="mt-0.5 text-waiting" />
          <div className="flex min-w-0 flex-col items-start gap-0.5 wrap-anywhere">
            {linkToTools && finding.tool && (
              <Link href={pathTo.tool(finding.tool)} className="link font-mono text-xs">
                {finding.tool}
              </Link>
            )}
            <p className="font-medium">{finding.title}</p>
            <p className="text-xs text-muted">{finding.reason}</p>
            {finding.fix && (
              <Button
                small
                disabled={stale}
                className="mt-1 max-w-full py-0.5 text-start"
                onClick={() => onFix(finding)}
              >
                {finding.fix.label}
              </Button>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
