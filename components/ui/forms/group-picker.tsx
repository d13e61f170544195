import { useQuery } from "@tanstack/react-query";
import { queries } from "../../data/api";
import { TagInput } from "./tags";

export const useGroups = () => useQuery(queries.groups.list.queryOptions({ input: { limit: 10_000 } }));

/** Suggests the known groups, and takes any other name too, since a group's people may not have signed in yet. */
export function GroupPicker({ value, onChange }: { value: string[] | undefined; onChange(groups: string[]): void }) {
  const suggestions = useGroups().data?.items.map(({ name }) => name);
  return (
    <TagInput allowsCommas placeholder="Add a group" value={value} suggestions={suggestions} onChange={onChange} />
  );
}
