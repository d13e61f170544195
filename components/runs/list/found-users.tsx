import { useQuery } from "@tanstack/react-query";
import { Download, Trash2, UserRound } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { count, listed } from "@/lib/core/text/words";
import { API_URL, api, queries } from "../../data/api";
import { useInProject } from "../../data/page-project";
import { useAction } from "../../data/use-action";
import { useCan } from "../../data/use-role";
import { Button, buttonClass } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Checkbox } from "../../ui/forms/field";
import { Loaded } from "../../ui/states";
import { nameOfUser } from "./run-origin";

type FoundUser = Outputs["users"]["find"]["items"][number];

function EraseDialog({ user, onClose }: { user: FoundUser; onClose(): void }) {
  const input = { issuer: user.issuer, id: user.id };
  const plan = useQuery(queries.users.previewErasure.queryOptions({ input, gcTime: 0 }));
  const [deleteTests, setDeleteTests] = useState(false);
  const erase = useAction(() => api.users.erase({ ...input, deleteTests }), {
    inPlace: true,
    onDone({ runs }) {
      toast(`Erased the user, with ${count(runs, "run")}.`);
      onClose();
    },
  });
  return (
    <FormDialog
      danger
      title={`Erase ${nameOfUser(user)}?`}
      text="This cannot be undone."
      submit="Erase"
      disabled={!plan.data}
      action={erase}
      onSubmit={erase.mutate}
      onClose={onClose}
    >
      <Loaded query={plan}>
        {({ runs, conversations, unfinished, tests, reference }) => (
          <>
            <p>
              This deletes {count(runs, "run")} in {count(conversations, "conversation")}, with their files and approval
              requests, from every agent of the project.
              {unfinished > 0 && ` ${count(unfinished, "unfinished run")} will be stopped first.`}
            </p>
            {tests.length > 0 && (
              <Checkbox value={deleteTests} onChange={setDeleteTests}>
                Also delete {count(tests.length, "test")} kept from their runs:{" "}
                {listed(tests.map(({ name }) => `“${name}”`))}
              </Checkbox>
            )}
            <p className="text-muted">
              The audit log keeps its entries, and records this under the reference{" "}
              <span className="font-mono text-xs text-ink">{reference}</span>. Backups, and whatever was sent to models
              and other systems, are not changed.
            </p>
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

/** The users that the list's filter names, each with the actions on all of their data. */
export function FoundUsers({ user, issuer }: { user: string; issuer?: string }) {
  const found = useQuery(queries.users.find.queryOptions({ input: { user } })).data?.items ?? [];
  const inProject = useInProject();
  const [erasing, setErasing] = useState<FoundUser>();
  const builds = useCan("builder");
  const shown = found.filter((each) => !issuer || each.issuer === issuer);
  const exportUrl = ({ issuer, id }: FoundUser) =>
    inProject(`${API_URL}/exports/user?${new URLSearchParams({ issuer, id })}`);
  return (
    <>
      {shown.length > 0 && (
        <ul aria-label="Users" className="max-h-48 shrink-0 divide-y overflow-y-auto border-b bg-sunken">
          {shown.map((each) => (
            <li key={`${each.issuer} ${each.id}`} className="flex flex-wrap items-center gap-2 px-4 py-2">
              <UserRound className="text-muted" />
              <bdi className="font-medium wrap-anywhere">{nameOfUser(each)}</bdi>
              <span className="me-auto text-xs text-muted wrap-anywhere">
                {[each.name && each.email, `ID ${each.id}`, each.origin, count(each.runs, "run")]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
              <a href={exportUrl(each)} className={buttonClass()}>
                <Download /> Export data
              </a>
              {builds && (
                <Button icon={Trash2} onClick={() => setErasing(each)}>
                  Erase
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
      {erasing && <EraseDialog user={erasing} onClose={() => setErasing(undefined)} />}
    </>
  );
}
