import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { matches } from "@/lib/core/definitions/tag-filter";
import { api } from "../../../data/api";
import { tagsOf, useAgents, useRealModels, useTools } from "../../../data/lists";
import { pathTo } from "../../../data/paths";
import { Button } from "../../../ui/button";
import { FormDialog } from "../../../ui/dialog";
import { Field, Select, TextArea } from "../../../ui/forms/field";
import { TagInput } from "../../../ui/forms/tags";
import { Link } from "../../../ui/navigation";
import { Callout, Loading } from "../../../ui/states";
import { WordDiff } from "../../../ui/text/word-diff";
import { type ToolEditProps, toolOf } from "../tool-form";

/** Has a model propose a better description. Offered once there is a model that is not the scripted demo. */
function Improve({ name, form, edit }: ToolEditProps & { name: string }) {
  const models = useRealModels();
  const [open, setOpen] = useState(false);
  const propose = useMutation({
    mutationFn: async (model: string) => api.previews.description({ tool: { name, ...toolOf(form) }, model }),
  });
  const [first] = models;
  if (!first) return null;
  const proposal = propose.data?.description;
  return (
    <>
      <Button
        small
        look="quiet"
        icon={Sparkles}
        className="-my-1.5"
        onClick={() => {
          setOpen(true);
          propose.mutate(propose.variables ?? first);
        }}
      >
        Improve
      </Button>
      {open && (
        <FormDialog
          title="Suggested description"
          text="Written by a model. Check that it is true before you use it."
          submit="Use this description"
          disabled={!proposal}
          onSubmit={() => {
            edit({ description: proposal });
            setOpen(false);
          }}
          onClose={() => setOpen(false)}
        >
          <Field label="Written by">
            <Select
              value={propose.variables}
              options={models.map((model) => [model, model])}
              onChange={(model) => propose.mutate(model)}
            />
          </Field>
          {propose.isPending && <Loading />}
          {proposal && <WordDiff before={form.description} after={proposal} />}
          <Callout>{propose.error?.message}</Callout>
        </FormDialog>
      )}
    </>
  );
}

export const DESCRIPTION_EXAMPLE =
  "Returns the current balance. Call when the user asks about debt, credit or balance. Does not take payments.";

export function PurposeSection({ name, form, edit }: ToolEditProps & { name: string }) {
  const known = tagsOf(useTools().data).map(({ tag }) => tag);
  const agents = useAgents().data?.filter((agent) => matches(agent.tags, form.tags)) ?? [];
  const usedBy = agents.map((agent, i) => (
    <span key={agent.name}>
      {i === 0 ? "Used by " : ", "}
      <Link href={pathTo.agent(agent.name)} className="link">
        {agent.name}
      </Link>
    </span>
  ));
  return (
    <div className="grid gap-4 border-b p-4 sm:grid-cols-[2fr_1fr]">
      <Field label="What it does, and when to call it" aside={<Improve name={name} form={form} edit={edit} />}>
        <TextArea
          placeholder={DESCRIPTION_EXAMPLE}
          value={form.description}
          onChange={(description) => edit({ description })}
        />
      </Field>
      <Field
        label="Tags"
        hint={agents.length > 0 ? usedBy : "Agents get their tools by tag. No agent uses this tool yet."}
      >
        <TagInput value={form.tags} suggestions={known} onChange={(tags) => edit({ tags })} />
      </Field>
    </div>
  );
}
