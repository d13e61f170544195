import { CalendarClock, Pause, Pencil, Play, RefreshCw, Trash2, Webhook } from "lucide-react";
import { useState } from "react";
import type { Outputs } from "@/lib/api/client";
import type { Trigger } from "@/lib/core/definitions/trigger";
import { api } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { Button, CopyButton } from "../../ui/button";
import { DeleteDialog, FormDialog } from "../../ui/dialog";
import { formatTime } from "../../ui/format";
import { CodeArea, Field } from "../../ui/forms/field";
import { Tag } from "../../ui/forms/tags";
import { Menu } from "../../ui/menu";
import { Link } from "../../ui/navigation";
import { Callout } from "../../ui/states";
import { StatusIcon } from "../../ui/status";
import { directionOf } from "../../ui/text/direction";
import { NextTimes } from "./schedule-fields";
import { TriggerDialog } from "./trigger-dialog";

type TryDialogProps = { agent: string; name: string; kind: Trigger["kind"]; onClose(): void };

function TryDialog({ agent, name, kind, onClose }: TryDialogProps) {
  const [body, setBody] = useState("");
  const start = useAction(() => api.triggers.try({ agent, name, body }), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      title={`Try ${name}`}
      text="This is a real run of the published version, with real tools."
      submit="Run now"
      action={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      {kind === "webhook" && (
        <Field label="Body" hint="JSON or text, as a sender would post it.">
          <CodeArea rows={5} value={body} onChange={setBody} />
        </Field>
      )}
    </FormDialog>
  );
}

type Props = { agent: string; trigger: Outputs["triggers"]["get"] };

function Address({ address }: { address: string }) {
  return (
    <div className="flex items-center gap-1 rounded-md border bg-sunken py-0.5 ps-2.5 pe-0.5">
      <span className="font-mono text-xs text-muted">POST</span>
      <code className="ms-1 flex-1 truncate font-mono text-xs select-all">{address}</code>
      <CopyButton text={address} />
    </div>
  );
}

function LatestRuns({ agent, trigger: { kind, state } }: Props) {
  if (state.runs.length === 0) return state.last ? null : <p className="text-xs text-muted">No runs yet.</p>;
  return (
    <ul aria-label="Latest runs" className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {state.runs.map(({ id, status, createdAt }) => (
        <li key={id}>
          <Link href={pathTo.run(id)} className="flex items-center gap-1 text-muted hover:text-ink">
            <StatusIcon status={status} /> {formatTime(createdAt)}
          </Link>
        </li>
      ))}
      <li>
        <Link href={pathTo.runs({ agent, via: kind })} className="link">
          All {kind} runs
        </Link>
      </li>
    </ul>
  );
}

export function TriggerRow({ agent, trigger }: Props) {
  const { name, kind, paused, timeZone, state } = trigger;
  const [dialog, setDialog] = useState<"edit" | "try" | "address" | "delete">();
  const close = () => setDialog(undefined);
  const inDialog = { inPlace: true, onDone: close };
  const toggle = useAction(async () =>
    api.triggers.save({ ...(await api.triggers.get({ agent, name })), agent, paused: !paused }),
  );
  const replace = useAction(() => api.triggers.replaceAddress({ agent, name }), inDialog);
  const remove = useAction(() => api.triggers.remove({ agent, name }), inDialog);
  const Icon = kind === "webhook" ? Webhook : CalendarClock;
  const message = trigger.kind === "webhook" ? trigger.template : trigger.message;
  return (
    <section aria-label={name} className="flex flex-col gap-2 border-b p-4 last:border-b-0">
      <div className="flex items-center gap-2">
        <Icon role="img" aria-label={kind} className="text-muted" />
        <h2 className="truncate font-semibold">
          <bdi>{name}</bdi>
        </h2>
        {paused && <Tag>paused</Tag>}
        <div className="ms-auto flex items-center gap-1">
          <Button small onClick={() => setDialog("try")}>
            Try now
          </Button>
          <Button small icon={paused ? Play : Pause} busy={toggle.isPending} onClick={() => toggle.mutate()}>
            {paused ? "Resume" : "Pause"}
          </Button>
          <Menu
            label={`More for ${name}`}
            items={[
              { label: "Edit", icon: Pencil, onSelect: () => setDialog("edit") },
              ...(state.address
                ? [{ label: "Replace the address", icon: RefreshCw, onSelect: () => setDialog("address") }]
                : []),
              { label: "Delete", icon: Trash2, danger: true, onSelect: () => setDialog("delete") },
            ]}
          />
        </div>
      </div>
      {state.address ? (
        <Address address={state.address} />
      ) : (
        <div>
          <p>{state.sentence}</p>
          <NextTimes times={state.next} timeZone={timeZone} />
        </div>
      )}
      {message && (
        <p dir={directionOf(message.slice(0, 500))} className="line-clamp-2 border-s-2 ps-2.5 text-muted wrap-anywhere">
          {message.slice(0, 500)}
        </p>
      )}
      <Callout tone="waiting">
        {state.last?.problem && `No run was started on ${formatTime(state.last.at)}: ${state.last.problem}`}
      </Callout>
      <LatestRuns agent={agent} trigger={trigger} />

      {dialog === "edit" && <TriggerDialog agent={agent} trigger={trigger} onClose={close} />}
      {dialog === "try" && <TryDialog agent={agent} name={name} kind={kind} onClose={close} />}
      {dialog === "address" && (
        <FormDialog
          danger
          title={`Replace the address of ${name}?`}
          text="The current address stops working at once. Give the new one to each sender."
          submit="Replace"
          action={replace}
          onSubmit={replace.mutate}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog title={`Delete ${name}?`} text="Its runs are kept." action={remove} onClose={close} />
      )}
    </section>
  );
}
