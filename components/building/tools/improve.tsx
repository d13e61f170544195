import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { api } from "../../data/api";
import { useRealModels } from "../../data/lists";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, Select } from "../../ui/field";
import { Callout, Loading } from "../../ui/states";
import { WordDiff } from "../../ui/word-diff";
import { type ToolEditProps, toolOf } from "./tool-form";

/** Has a model propose a better description. Offered once there is a model that is not the scripted demo. */
export function Improve({ name, form, edit }: ToolEditProps & { name: string }) {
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
