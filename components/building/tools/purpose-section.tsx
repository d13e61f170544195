import Link from "next/link";
import { matches } from "@/lib/core/definitions/tag-filter";
import { tagsOf, useAgents, useTools } from "../../data/lists";
import { pathTo } from "../../data/paths";
import { Field, TextArea } from "../../ui/field";
import { TagInput } from "../../ui/tags";
import { Improve } from "./improve";
import type { ToolEditProps } from "./tool-form";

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
