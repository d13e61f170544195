import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Result } from "@/lib/core/run/events";
import { duration } from "../../ui/format";
import { Code } from "../../ui/text/code";
import { JsonView } from "../../ui/text/json-view";
import { Part } from "./part";
import { type StoredResult, WholeResult } from "./whole-result";

type Props = { result: Result; ms?: number; actions?: ReactNode; stored?: StoredResult };

export function ResultView({ result, ms, actions, stored }: Props) {
  const aside = (
    <>
      {result.isError && (
        <span className="flex items-center gap-1 font-medium text-failed">
          <CircleAlert /> Error
        </span>
      )}
      {ms !== undefined && duration(ms)}
      {actions && <span className="ms-auto">{actions}</span>}
    </>
  );
  return (
    <Part label="tool_result" aside={aside}>
      {stored && <WholeResult {...stored} />}
      {result.isError ? (
        <Code text={result.content} className="border-failed/30 bg-failed-soft! text-failed" />
      ) : (
        <JsonView text={result.content} />
      )}
    </Part>
  );
}
