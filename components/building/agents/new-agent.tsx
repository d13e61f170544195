import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../../data/api";
import { tagsOf, useModels, useRealModels, useTools } from "../../data/lists";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, Input, TextArea } from "../../ui/forms/field";
import { TagInput } from "../../ui/forms/tags";
import { useRouter } from "../../ui/navigation";
import { ModelPicker } from "../models/model-picker";
import { ROLE_EXAMPLE } from "./role-section";

function NewAgentDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const [name, setName] = useState("");
  const [role, setRole] = useState("");
  const [tags, setTags] = useState<string[]>([]);
  const [chosen, setChosen] = useState<string>();
  const [real] = useRealModels();
  const [any] = useModels().data ?? [];
  const model = chosen ?? real ?? any?.name;
  const create = useAction(
    () => api.agents.save({ name: name.trim(), revision: 0, role, model: model ?? "", tags: { any: tags } }),
    {
      inPlace: true,
      onDone: (agent) => router.push(pathTo.agent(agent.name)),
    },
  );
  return (
    <FormDialog
      title="New agent"
      submit="Create agent"
      disabled={!model}
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name">
        <Input required placeholder="OrdersAgent" value={name} onChange={setName} />
      </Field>
      <Field label="Role" hint="What the agent is for, and how it should behave.">
        <TextArea rows={3} placeholder={ROLE_EXAMPLE} value={role} onChange={setRole} />
      </Field>
      <Field label="Model">
        <ModelPicker value={model} onChange={setChosen} />
      </Field>
      <Field label="Tools with these tags" hint="Or add tools on the canvas afterwards.">
        <TagInput value={tags} suggestions={tagsOf(useTools().data).map(({ tag }) => tag)} onChange={setTags} />
      </Field>
    </FormDialog>
  );
}

export function NewAgent() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look="primary" icon={Plus} onClick={() => setOpen(true)}>
        New agent
      </Button>
      {open && <NewAgentDialog onClose={() => setOpen(false)} />}
    </>
  );
}
