import { Bot, Columns2, Download, FlaskConical, GitFork, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import type { RunState } from "@/lib/core/run/run-state";
import { API_URL, api } from "../../data/api";
import { useInProject } from "../../data/page-project";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { useCan } from "../../data/use-role";
import { Button, buttonClass } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { Menu } from "../../ui/menu";
import { Link, useRouter } from "../../ui/navigation";

export function RunActions({ id, state: { started, ended }, onFork }: { id: string; state: RunState; onFork(): void }) {
  const router = useRouter();
  const inProject = useInProject();
  const builds = useCan("builder");
  const [deleting, setDeleting] = useState(false);
  const stop = useAction(() => api.runs.cancel({ id }));
  // The agent may have been renamed since.
  const openAgent = useAction(() => api.runs.get({ id }), { onDone: ({ agent }) => router.push(pathTo.agent(agent)) });
  const keep = useAction(() => api.tests.fromRun({ id }), {
    onDone: ({ agent, name }) => router.push(pathTo.tests(agent, name)),
  });
  const remove = useAction(() => api.history.remove({ id }), { inPlace: true, onDone: () => router.replace("/runs") });
  const exporting = {
    label: "Export as JSON",
    icon: Download,
    onSelect: () => location.assign(inProject(`${API_URL}${pathTo.run(id)}/export`)),
  };
  return (
    <>
      {started.fork && (
        <Link href={pathTo.comparison(started.fork.run, id)} className={buttonClass()}>
          <Columns2 /> Compare with the original
        </Link>
      )}
      {builds && (
        <Button icon={GitFork} onClick={onFork}>
          Fork from here
        </Button>
      )}
      {builds && ended && (
        <Button icon={FlaskConical} busy={keep.isPending || keep.isSuccess} onClick={() => keep.mutate()}>
          Keep as a test
        </Button>
      )}
      {!ended && (
        <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
      )}
      <Menu
        label="More actions"
        items={
          builds
            ? [
                { label: "Open the agent", icon: Bot, onSelect: () => openAgent.mutate() },
                exporting,
                { label: "Delete", icon: Trash2, danger: true, onSelect: () => setDeleting(true) },
              ]
            : [exporting]
        }
      />
      {deleting && <DeleteDialog title="Delete this run?" action={remove} onClose={() => setDeleting(false)} />}
    </>
  );
}
