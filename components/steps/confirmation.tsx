import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import type { Decision, Question } from "@/lib/core/events";
import { type JsonObject, sameJson } from "@/lib/core/json";
import { awaitsReply, pendingOf, type RunState } from "@/lib/core/run-state";
import { api } from "../data/api";
import { pathTo } from "../data/paths";
import { SchemaForm } from "../schema/schema-form";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { ValueView } from "../ui/json-view";
import { Notice } from "../ui/states";
import { BeTheModel } from "./be-the-model";

function Confirmation({ runId, question }: { runId: string; question: Question & { callId: string } }) {
  const { callId, command, inputSchema, reason, text } = question;
  const [body, setBody] = useState(command.body as JsonObject);
  const [note, setNote] = useState("");
  const decide = useMutation({
    mutationFn: (decision: Decision["decision"]) =>
      api.runs.decide({ id: runId, callId, decision, body, note: note.trim() || undefined }),
  });
  const unknown = reason === "outcome-unknown";
  const title = unknown ? `Did ${command.name} go through?` : text;
  return (
    <form
      aria-label={title}
      className="rounded-lg border border-waiting/40"
      onSubmit={(event) => {
        event.preventDefault();
        decide.mutate("approve");
      }}
    >
      <div className="sticky top-0 z-1 flex gap-2 rounded-t-lg bg-waiting-soft px-3 py-2 text-waiting">
        <Hand className="mt-0.5" />
        <p dir="auto" className="flex-1 font-semibold">
          {title}
        </p>
        <bdi className="mt-0.5 truncate font-mono text-xs">{command.name}</bdi>
      </div>
      <div className="flex flex-col gap-3 p-3">
        {unknown ? (
          <>
            <p>{text} It may or may not have taken effect. Check in that system before you send it again.</p>
            <ValueView value={command.body} />
          </>
        ) : (
          <SchemaForm schema={inputSchema} value={body} onChange={setBody} />
        )}
        <Notice>{decide.error?.message}</Notice>
        <div className="flex flex-wrap gap-2 border-t pt-3">
          <Button type="submit" look={unknown ? "plain" : "primary"} disabled={decide.isPending}>
            {unknown ? "Send again" : sameJson(body, command.body) ? "Approve" : "Approve with edits"}
          </Button>
          <Button disabled={decide.isPending} onClick={() => decide.mutate("deny")}>
            {unknown ? "Do not send again" : "Deny"}
          </Button>
          <Input
            aria-label="Note to the agent"
            placeholder="Note to the agent"
            className="w-32! flex-1"
            value={note}
            onChange={setNote}
            // Enter must not approve while someone is writing why they deny.
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        </div>
      </div>
    </form>
  );
}

/** A form for each thing that the run is waiting on a person for. */
export function Confirmations({ runId, state }: { runId: string; state: RunState }) {
  if (awaitsReply(state)) return <BeTheModel key={state.steps.length} id={runId} step={state.steps.length} />;
  const pending = pendingOf(state);
  const { parent } = state.started;
  if (parent && pending.length > 0) {
    return (
      <Notice tone="waiting">
        This run waits for a decision in{" "}
        <Link href={pathTo.run(parent)} className="link">
          the run that called it
        </Link>
        .
      </Notice>
    );
  }
  return pending.map((question) => (
    <Confirmation
      key={`${question.callId}/${question.reason}/${question.inner?.seq}`}
      runId={runId}
      question={question}
    />
  ));
}
