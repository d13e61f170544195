import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Audience } from "@/lib/core/projects";
import { listed } from "@/lib/core/text/words";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field } from "../../ui/forms/field";
import { GroupPicker } from "../../ui/forms/group-picker";
import { RadioGroup } from "../../ui/forms/radio-group";
import { Section } from "../../ui/layout";
import { Callout } from "../../ui/states";

function peopleOf(audience: Audience, project: string | undefined): string {
  if (audience.kind === "everyone") return "everyone who can sign in";
  if (audience.kind === "project") return `everyone who has a role${project ? ` in ${project}` : ""}`;
  const staff = `operators and builders${project ? ` of ${project}` : ""}`;
  return `people in ${listed(audience.groups, 10)}, as well as admins and the ${staff}`;
}

function AudienceDialog({ agent, stored, onClose }: { agent: string; stored: Audience; onClose(): void }) {
  const project = useProjects().shownName;
  const [kind, setKind] = useState(stored.kind);
  const [groups, setGroups] = useState(stored.kind === "groups" ? stored.groups : []);
  const save = useAction(
    async () => {
      if (kind === "groups" && groups.length === 0) throw new Error("Add at least one group.");
      await api.agents.setAudience({ name: agent, audience: kind === "groups" ? { kind, groups } : { kind } });
    },
    { inPlace: true, onDone: onClose },
  );
  return (
    <FormDialog
      title={`Who can chat with ${agent}?`}
      text="They can ask it for whatever its tools can reach. This applies at once, without publishing. Admins and its own operators, builders and API keys always have access."
      submit="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <RadioGroup<Audience["kind"]>
        legend="Audience"
        value={kind}
        options={[
          {
            value: "project",
            label: project ? "This project" : "The team",
            text: peopleOf({ kind: "project" }, project),
          },
          { value: "groups", label: "Chosen groups", text: "their people, even without a role" },
          { value: "everyone", label: "Everyone", text: "all who can sign in, even without a role" },
        ]}
        onChange={setKind}
      />
      {kind === "groups" && (
        <Field label="Groups">
          <GroupPicker value={groups} onChange={setGroups} />
        </Field>
      )}
    </FormDialog>
  );
}

/** Says who can chat with the agent now, and changes that. */
export function AudienceSection({ agent }: { agent: string }) {
  const input = { name: agent };
  const stored = useQuery(queries.agents.audience.queryOptions({ input }));
  const link = useQuery(queries.chatLinks.get.queryOptions({ input }));
  const project = useProjects().shownName;
  const [changing, setChanging] = useState(false);
  const audience = stored.data?.audience;
  return (
    <Section
      title="Audience"
      aside={
        <Button small aria-label="Change the audience" disabled={!audience} onClick={() => setChanging(true)}>
          Change
        </Button>
      }
    >
      {audience && link.data && (
        <p className="text-muted wrap-anywhere">
          {link.data.published ? "Its chat is open to " : "Once it is published, its chat will be open to "}
          <span className="text-ink">
            {link.data.url && "anyone who has its public link, and to "}
            {peopleOf(audience, project)}
          </span>
          .
        </p>
      )}
      <Callout>{(stored.error ?? link.error)?.message}</Callout>
      {changing && audience && <AudienceDialog agent={agent} stored={audience} onClose={() => setChanging(false)} />}
    </Section>
  );
}
