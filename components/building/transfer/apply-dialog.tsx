import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { tallyOf, type YamlFile } from "@/lib/core/definitions/transfer";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { Dialog, FormDialog } from "../../ui/dialog";
import { Checkbox } from "../../ui/forms/field";
import { Callout, Loading } from "../../ui/states";
import { ChangeList } from "./change-list";
import { usePreview } from "./use-preview";

type Applied = Outputs["transfer"]["apply"];

const needsReading = ({ newAddresses, unfilled }: Applied) => newAddresses.length + unfilled.length > 0;

function AppliedDialog({ report, onClose }: { report: Applied; onClose(): void }) {
  const { newAddresses, unfilled } = report;
  return (
    <Dialog
      title={`Applied: ${tallyOf(report, true)}`}
      text={newAddresses.length > 0 && "Secret addresses do not travel in files, so these have new ones."}
      onClose={onClose}
    >
      {newAddresses.length > 0 && (
        <ul className="flex flex-col gap-1.5">
          {newAddresses.map(({ subject, page }) => (
            <li key={subject}>
              <a href={page} target="_blank" rel="noreferrer" className="link wrap-anywhere">
                See the address of the <bdi>{subject}</bdi>
              </a>
            </li>
          ))}
        </ul>
      )}
      <Callout tone="waiting">{unfilled.join("\n")}</Callout>
      <Button look="primary" className="self-end" onClick={onClose}>
        Done
      </Button>
    </Dialog>
  );
}

export function ApplyDialog({ files, onClose }: { files: YamlFile[]; onClose(): void }) {
  const [prune, setPrune] = useState(false);
  const [publish, setPublish] = useState(false);
  const preview = usePreview({ prune, publish }, () => api.transfer.preview({ files, prune, publish }));
  const apply = useAction(api.transfer.apply, {
    inPlace: true,
    onDone(report) {
      if (needsReading(report)) return;
      toast.success(`Applied: ${tallyOf(report, true)}`);
      onClose();
    },
  });
  if (apply.data && needsReading(apply.data)) return <AppliedDialog report={apply.data} onClose={onClose} />;
  const { report } = preview;
  return (
    <FormDialog
      wide
      title={`Apply ${files.length === 1 ? files[0]?.path : count(files.length, "file")}`}
      text={report && tallyOf(report, false)}
      submit={publish ? "Apply and publish" : "Apply"}
      danger={report?.changes.some(({ change }) => change === "delete")}
      disabled={!report?.changes.length || preview.isFetching}
      action={apply}
      aside={
        <div className="flex flex-wrap gap-x-5">
          <Checkbox value={publish} onChange={setPublish}>
            Publish the agents that changed
          </Checkbox>
          <Checkbox value={prune} onChange={setPrune}>
            Delete agents, tools and tests that are not in the upload
          </Checkbox>
        </div>
      }
      onSubmit={() =>
        apply.mutate({ files, prune, publish, digest: report?.digest }, { onError: () => preview.refetch() })
      }
      onClose={onClose}
    >
      {preview.isPending && <Loading />}
      <Callout>{preview.error?.message}</Callout>
      <Callout tone="waiting">{report?.warnings.join("\n")}</Callout>
      <Callout tone="info">{report?.notes.join("\n")}</Callout>
      <Callout tone="info">{report?.changes.length === 0 && "This server already matches the upload."}</Callout>
      {report && report.changes.length > 0 && <ChangeList changes={report.changes} />}
    </FormDialog>
  );
}
