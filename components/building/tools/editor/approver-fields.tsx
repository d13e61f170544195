import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import type { Approvers } from "@/lib/core/definitions/approval-rule";
import { groupKey } from "@/lib/core/projects";
import { count } from "@/lib/core/text/words";
import { queries } from "../../../data/api";
import { Checkbox, Field, Input } from "../../../ui/forms/field";
import type { ToolEditProps } from "../tool-form";

/** Who may approve a tool's calls. */
export function ApproverFields({ form: { approvers = {} }, edit }: ToolEditProps) {
  const listId = useId();
  const groups = useQuery(queries.groups.list.queryOptions({ input: { limit: 1000 } })).data?.items;
  function change(patch: Approvers) {
    const changed = { ...approvers, ...patch };
    edit({ approvers: changed.group || changed.notRequester ? changed : undefined });
  }
  const { group = "", notRequester } = approvers;
  const people = groups?.find(({ name }) => groupKey(name) === groupKey(group.trim()))?.people;
  const members = people
    ? `It has ${count(people, "member")}. They also need the operator role.`
    : "Nobody is in this group yet, so nobody can approve.";
  return (
    <div className="grid max-w-2xl items-start gap-3 sm:grid-cols-2">
      <Field label="Group that may approve" hint={group && groups && members}>
        <Input
          list={listId}
          placeholder="Any staff"
          value={group}
          onChange={(name) => change({ group: name || undefined })}
        />
        <datalist id={listId}>
          {groups?.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Field>
      <Checkbox
        className="sm:mt-6"
        value={notRequester}
        onChange={(ticked) => change({ notRequester: ticked || undefined })}
      >
        The requester may not approve
      </Checkbox>
    </div>
  );
}
