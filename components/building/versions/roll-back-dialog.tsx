import { useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import { listed } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Callout, Loading } from "../../ui/states";
import { Changes } from "./changes";

type Props = { agent: string; version: number; verb: string; onClose(): void };

/** Publishing an old version shows its diff first, as publishing the draft does. */
export function RollBackDialog({ agent: name, version, verb, onClose }: Props) {
  const preview = useQuery({
    queryKey: ["rollback", name, version],
    async queryFn() {
      const plan = await api.versions.previewRollBack({ name, version });
      const diff = plan.published ? await api.versions.diff({ name, from: plan.published, to: version }) : undefined;
      return { ...plan, changes: diff?.changes ?? [] };
    },
    // Never refetched in the background: the rollback must match what the user reviewed.
    staleTime: Infinity,
    gcTime: 0,
  });
  const plan = preview.data;
  const rollBack = useAction(() => api.versions.rollBack({ name, version, digest: plan?.digest }), {
    inPlace: true,
    onDone() {
      toast(`Callers now get version ${version}.`);
      onClose();
    },
  });
  const withdraws = plan?.withdraws.map(String) ?? [];
  return (
    <FormDialog
      wide={Boolean(plan?.changes.length)}
      title={`Publish version ${version} again?`}
      text={
        plan &&
        `Callers get it from their next run on${plan.published ? `, in place of version ${plan.published}` : ""}.` +
          (withdraws.length > 0
            ? ` This withdraws version${withdraws.length > 1 ? "s" : ""} ${listed(withdraws)}.`
            : "")
      }
      submit={verb}
      danger={plan?.withdrawn}
      disabled={!preview.isSuccess}
      action={rollBack}
      onSubmit={() => rollBack.mutate(undefined, { onError: () => preview.refetch() })}
      onClose={onClose}
    >
      {preview.isPending && <Loading />}
      <Callout>{preview.error?.message}</Callout>
      <Callout tone="waiting">
        {plan?.withdrawn && `Version ${version} was withdrawn. Check that its problem is solved.`}
      </Callout>
      {plan && plan.changes.length > 0 && (
        <div className="max-h-[50vh] overflow-y-auto rounded-md border [&_li:last-child]:border-b-0">
          <Changes changes={plan.changes} />
        </div>
      )}
    </FormDialog>
  );
}
