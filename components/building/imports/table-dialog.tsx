import { useState } from "react";
import { slugOf } from "@/lib/core/text/unique-name";
import { api } from "../../data/api";
import { FormDialog } from "../../ui/dialog";
import { type Purpose, PurposeFields } from "./purpose-fields";
import { TableUpload, useTableUpload } from "./table-upload";
import type { DialogProps } from "./use-import";
import { useCreateTool } from "./use-import";

export function TableDialog({ onClose }: DialogProps) {
  const upload = useTableUpload();
  const [typed, setTyped] = useState<Partial<Purpose>>({});
  const { ready } = upload;
  const subject = ready?.file.replace(/\.\w+$/, "") ?? "";
  const slug = slugOf(subject).toLowerCase() || "table";
  const description = `Searches and filters the table "${subject}". Call it to look up what is in that table.`;
  const purpose = { name: `search_${slug}`, description, tags: [slug], ...typed };
  const create = useCreateTool(async () => {
    if (!ready) throw new Error("Choose a file first.");
    return (
      await api.tools.save({ ...purpose, name: purpose.name.trim(), revision: 0, ...(await api.tables.save(ready)) })
    ).name;
  });
  return (
    <FormDialog
      wide
      title="Import a spreadsheet"
      text="It becomes a tool that searches and filters its rows. No API is needed."
      submit="Create tool"
      disabled={!ready}
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TableUpload {...upload} />
      {ready && <PurposeFields value={purpose} onChange={(patch) => setTyped({ ...typed, ...patch })} />}
    </FormDialog>
  );
}
