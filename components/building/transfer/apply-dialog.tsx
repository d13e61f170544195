import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { toast } from "sonner";
import { tallyOf, type YamlFile } from "@/lib/core/definitions/transfer";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Checkbox } from "../../ui/forms/field";
import { Callout, Loading } from "../../ui/states";
import { ChangeList } from "./change-list";

export function ApplyDialog({ files, onClose }: { files: YamlFile[]; onClose(): void }) {
  const [prune, setPrune] = useState(false);
  // Never refetched in the background: what is applied must match what the user reviewed.
  const preview = useQuery({
    queryKey: ["apply", useId(), prune],
    queryFn: () => api.transfer.preview({ files, prune }),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  const apply = useAction(api.transfer.apply, {
    inPlace: true,
    onDone(report) {
      toast.success(`Applied: ${tallyOf(report, true)}`);
      onClose();
    },
  });
  const report = preview.isError ? undefined : preview.data;
  return (
    <FormDialog
      wide
      title={`Apply ${files.length === 1 ? files[0]?.path : count(files.length, "file")}`}
      text={report && tallyOf(report, false)}
      submit="Apply"
      danger={report?.changes.some(({ change }) => change === "delete")}
      disabled={!report?.changes.length || preview.isFetching}
      action={apply}
      aside={
        <Checkbox value={prune} onChange={setPrune}>
          Delete agents, tools and tests that are not in the upload
        </Checkbox>
      }
      onSubmit={() => apply.mutate({ files, prune, digest: report?.digest }, { onError: () => preview.refetch() })}
      onClose={onClose}
    >
      {preview.isPending && <Loading />}
      <Callout>{preview.error?.message}</Callout>
      <Callout tone="waiting">{report?.notes.join("\n")}</Callout>
      <Callout tone="info">{report?.changes.length === 0 && "This server already matches the upload."}</Callout>
      {report && report.changes.length > 0 && <ChangeList changes={report.changes} />}
    </FormDialog>
  );
}
