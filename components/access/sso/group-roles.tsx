import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useId, useState } from "react";
import { createClient, type Inputs } from "@/lib/api/client";
import { PROJECT_HEADER } from "@/lib/core/projects";
import { PERSON_HEADER, PROJECT_ROLES } from "@/lib/core/roles";
import { API_URL, queries } from "../../data/api";
import { pageUserId } from "../../data/storage-owner";
import { useAction } from "../../data/use-action";
import { useProjects } from "../../data/use-projects";
import { Button, IconButton } from "../../ui/button";
import { Input, Select } from "../../ui/forms/field";
import { useGroups } from "../../ui/forms/group-picker";
import { Callout } from "../../ui/states";

type ProjectRole = (typeof PROJECT_ROLES)[number];

const ROLE_OPTIONS = PROJECT_ROLES.map((role): [ProjectRole, string] => [role, role]);

/** The request is for the row's project, which may not be the page's. */
const setGroupRole = ({ project, ...input }: Inputs["groups"]["setRole"] & { project: string }) =>
  createClient(API_URL, undefined, () => ({
    [PERSON_HEADER]: pageUserId() ?? "",
    [PROJECT_HEADER]: encodeURIComponent(project),
  })).groups.setRole(input);

/** The roles of groups in all projects. Whoever has one project sees nothing of projects. */
export function GroupRoles() {
  const roles = useQuery(queries.sso.groupRoles.queryOptions({ input: { limit: 10_000 } }));
  const projects = useProjects().all.map(({ name }) => name);
  const known = useGroups().data?.items ?? [];
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState("");
  const [role, setRole] = useState<ProjectRole>("chat");
  const change = useAction(setGroupRole);
  const add = useAction(setGroupRole, { onDone: () => setName("") });
  const suggestions = useId();
  const project = projects.includes(chosen) ? chosen : projects[0];
  const hasSeveral = projects.length > 1;
  return (
    <div className="mt-1 flex flex-col gap-2">
      <div className="flex flex-wrap items-baseline gap-x-2.5">
        <h3 className="font-medium">Roles of groups</h3>
        <p className="text-xs text-muted">A newcomer has no role until a group or an admin gives them one.</p>
      </div>
      <Callout>{roles.error?.message}</Callout>
      {roles.data?.items.map((row) => {
        const subject = hasSeveral ? `${row.name} in ${row.project}` : row.name;
        return (
          <div key={`${row.project}/${row.name}`} className="flex items-center gap-2">
            <bdi className="min-w-0 flex-1 wrap-anywhere">{row.name}</bdi>
            {hasSeveral && <bdi className="w-1/4 truncate px-2.5 text-muted">{row.project}</bdi>}
            <Select
              aria-label={`Role of ${subject}`}
              className="w-28! shrink-0"
              value={row.role}
              options={ROLE_OPTIONS}
              onChange={(role) => change.mutate({ ...row, role })}
            />
            <div className="flex w-14 shrink-0 justify-end">
              <IconButton
                label={`Remove the role of ${subject}`}
                icon={X}
                onClick={() => change.mutate({ ...row, role: undefined })}
              />
            </div>
          </div>
        );
      })}
      <form
        className="flex items-center gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          if (project) add.mutate({ name, project, role });
        }}
      >
        <Input
          required
          aria-label="Group"
          placeholder="Group, as the provider names it"
          list={suggestions}
          className="min-w-0 flex-1"
          value={name}
          onChange={setName}
        />
        <datalist id={suggestions}>
          {known.map((group) => (
            <option key={group.name} value={group.name} />
          ))}
        </datalist>
        {hasSeveral && (
          <Select
            aria-label="Project of the group"
            className="w-1/4!"
            value={project}
            options={projects.map((each): [string, string] => [each, each])}
            onChange={setChosen}
          />
        )}
        <Select
          aria-label="Role of the group"
          className="w-28! shrink-0"
          value={role}
          options={ROLE_OPTIONS}
          onChange={setRole}
        />
        <Button type="submit" className="w-14" disabled={!project || add.isPending}>
          Add
        </Button>
      </form>
    </div>
  );
}
