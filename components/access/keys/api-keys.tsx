import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { formatTime } from "../../ui/format";
import { Tag } from "../../ui/forms/tags";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Loaded } from "../../ui/states";
import { NewKey, ShownKey } from "./new-key";

type Key = { id: string; name: string };
type DialogProps = { of: Key; onClose(): void };

function Replace({ of: { id, name }, onClose }: DialogProps) {
  const replace = useAction(() => api.keys.replace({ id }), { inPlace: true });
  if (replace.data) return <ShownKey secret={replace.data.key} onClose={onClose} />;
  return (
    <FormDialog
      danger
      title={`Replace ${name}?`}
      text="The key gets a new secret, and keeps its role and its conversations. The old secret stops working immediately."
      submit="Replace"
      action={replace}
      onSubmit={replace.mutate}
      onClose={onClose}
    />
  );
}

function Revoke({ of: { id, name }, onClose }: DialogProps) {
  const revoke = useAction(() => api.keys.revoke({ id }), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      danger
      title={`Revoke ${name}?`}
      text="The key stops working immediately."
      submit="Revoke"
      action={revoke}
      onSubmit={revoke.mutate}
      onClose={onClose}
    />
  );
}

/** Every key, or those that are limited to `agent`. */
export function KeyList({ agent }: { agent?: string }) {
  const keys = useQuery(queries.keys.list.queryOptions({ input: { limit: 1000 } }));
  const [adding, setAdding] = useState(false);
  const [replacing, setReplacing] = useState<Key>();
  const [revoking, setRevoking] = useState<Key>();
  return (
    <>
      <Loaded query={keys}>
        {({ items }) => (
          <ul className="divide-y border-y empty:hidden">
            {items
              .filter((key) => !agent || key.agent === agent)
              .map((key) => (
                <li key={key.id} className="flex min-h-10 items-center gap-1 py-1.5">
                  <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
                    <bdi className="truncate font-medium">{key.name}</bdi>
                    <Tag>{key.role}</Tag>
                    {!agent && key.agent && (
                      <Tag>
                        only <bdi className="truncate">{key.agent}</bdi>
                      </Tag>
                    )}
                    <code className="font-mono text-xs text-muted">…{key.hint}</code>
                  </div>
                  <span className="me-2 text-xs text-muted max-sm:hidden">
                    {key.by && (
                      <>
                        <bdi>{key.by}</bdi> ·{" "}
                      </>
                    )}
                    {formatTime(key.createdAt)}
                  </span>
                  <Button small look="quiet" onClick={() => setReplacing(key)}>
                    Replace
                  </Button>
                  <Button small look="quiet" onClick={() => setRevoking(key)}>
                    Revoke
                  </Button>
                </li>
              ))}
          </ul>
        )}
      </Loaded>
      <Button icon={Plus} className="w-fit" onClick={() => setAdding(true)}>
        New key
      </Button>
      {adding && <NewKey agent={agent} onClose={() => setAdding(false)} />}
      {replacing && <Replace of={replacing} onClose={() => setReplacing(undefined)} />}
      {revoking && <Revoke of={revoking} onClose={() => setRevoking(undefined)} />}
    </>
  );
}

export function ApiKeys() {
  const project = useProjects().shownName;
  return (
    <Section title="API keys" text={project && `They work only in ${project}.`}>
      <p className="text-muted">
        For OpenAI and MCP clients, and for programs that call the{" "}
        <Link href="/reference" className="link">
          REST API
        </Link>
        , which does everything that these pages do.
      </p>
      <KeyList />
    </Section>
  );
}
