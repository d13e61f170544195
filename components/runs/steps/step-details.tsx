import type { ReactNode } from "react";
import { stringifyJson } from "@/lib/core/json/json";
import type { ModelFailed, Thoughts } from "@/lib/core/run/events";
import type { Call, Step } from "@/lib/core/run/run-state";
import { count, listed } from "@/lib/core/text/words";
import { pathTo } from "../../data/paths";
import { Link } from "../../ui/navigation";
import { Callout } from "../../ui/states";
import { Code } from "../../ui/text/code";
import { directionOf } from "../../ui/text/direction";
import { ValueView } from "../../ui/text/json-view";
import { Markdown } from "../../ui/text/markdown";
import { ExchangeView } from "./exchange-view";
import { Part } from "./part";
import { ResultView } from "./result-view";

const SUPPLIED = {
  fork: "This result was written for the fork.",
  rehearsal: "This result was rehearsed. The tool was not called.",
  mock: "This result is a test's mock. The tool was not called.",
};

const VERDICTS = {
  nobody: "The rule lets this call pass.",
  visitor: "The rule leaves this call to the visitor.",
  staff: "The rule asks for approval.",
};

function ThoughtsView({ thoughts }: { thoughts: Thoughts }) {
  const given = Object.entries(thoughts).filter(([, text]) => text);
  return (
    <Part label="thoughts" aside={given.length === 0 && "The model gave none."}>
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1 empty:hidden">
        {given.map(([kind, text]) => (
          <div key={kind} className="contents">
            <dt className="text-muted">{kind}</dt>
            <dd dir={directionOf(text)} className="whitespace-pre-wrap wrap-anywhere">
              {text}
            </dd>
          </div>
        ))}
      </dl>
    </Part>
  );
}

function decisionInWords({ decided, asked }: Call): string | undefined {
  if (!decided) return undefined;
  const again = asked?.reason === "outcome-unknown";
  const verb =
    decided.decision === "deny"
      ? again
        ? "Not sent again, as decided"
        : "Denied"
      : again
        ? "Sent again"
        : decided.body
          ? "Edited and approved"
          : "Approved";
  return `${verb} by ${decided.by}${decided.note ? `: ${decided.note}` : "."}`;
}

function droppedInWords({ runs, steps, resultLength }: NonNullable<Step["dropped"]>): string {
  const measures = [
    runs > 0 && `left out ${count(runs, "earlier message")}`,
    steps > 0 && `left out the first ${count(steps, "step")}`,
    resultLength && `cut the latest results to ${count(resultLength, "character")}`,
  ];
  return `To fit the context window, the request ${listed(measures.filter((measure) => typeof measure === "string"))}.`;
}

function CallDetails({ run, call, actions }: { run: string; call: Call; actions?: ReactNode }) {
  const { command, written, edited, result, exchange, innerRun, verdict } = call;
  return (
    <>
      <Part label="command" aside={<bdi className="font-mono text-ink">{command.name}</bdi>}>
        <ValueView value={command.body} />
      </Part>
      {written !== undefined && (
        <Part label="converted from" aside="The input as the model wrote it, before conversion to the tool's types.">
          <Code text={stringifyJson(written)} />
        </Part>
      )}
      <Callout tone="info">{verdict && `${VERDICTS[verdict.asks]} ${verdict.reason}`}</Callout>
      <Callout tone="info">{decisionInWords(call)}</Callout>
      {edited && (
        <Part label="ran with">
          <ValueView value={edited} />
        </Part>
      )}
      <Callout tone="info">{call.supplied && SUPPLIED[call.supplied]}</Callout>
      {result && (
        <ResultView
          result={result}
          ms={call.ms}
          actions={actions}
          stored={call.file ? { run, file: call.file } : undefined}
        />
      )}
      {innerRun && (
        <Link href={pathTo.run(innerRun)} className="link w-fit text-xs">
          Open that agent's run
        </Link>
      )}
      {exchange && <ExchangeView exchange={exchange} />}
    </>
  );
}

export const ModelFailures = ({ failures }: { failures: (ModelFailed & { at: number })[] }) =>
  [...failures.entries()].map(([i, { model, error }]) => (
    <Callout key={i} tone="waiting">
      Attempt {i + 1}, on {model.name}, failed. {error.message}
    </Callout>
  ));

type Props = { run: string; step: Step; actionsFor?(call: Call): ReactNode };

export function StepDetails({ run, step, actionsFor }: Props) {
  const { dropped, problem, conversion, answer } = step;
  return (
    <div className="flex flex-col gap-4">
      <ModelFailures failures={step.failures} />
      <Callout tone="info">{step.fallback && `The fallback model, ${step.model.name}, gave this reply.`}</Callout>
      <Callout tone="info">{dropped && droppedInWords(dropped)}</Callout>
      <ThoughtsView thoughts={step.thoughts} />
      {step.calls.map((call) => (
        <CallDetails key={call.id} run={run} call={call} actions={actionsFor?.(call)} />
      ))}
      {conversion && (
        <Part label="reply" aside={conversion}>
          <Code text={step.reply.text} />
        </Part>
      )}
      {problem && (
        <Part label="reply">
          <Code text={step.reply.text || "(empty)"} />
          <Callout>{problem} Nothing was run, and the model was told so.</Callout>
        </Part>
      )}
      {answer !== undefined && (
        <Part label="answer">
          <Markdown>{answer}</Markdown>
        </Part>
      )}
    </div>
  );
}
