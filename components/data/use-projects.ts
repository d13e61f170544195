import { useQuery } from "@tanstack/react-query";
import { useContext } from "react";
import type { Outputs } from "@/lib/api/client";
import { queries } from "./api";
import { PageProject } from "./page-project";

export type ListedProject = Outputs["projects"]["list"]["items"][number];

/** The projects in which the user has a role. */
export function useProjects() {
  const named = useContext(PageProject)?.name;
  const { data } = useQuery(queries.projects.list.queryOptions({ input: { limit: 10_000 }, staleTime: 60_000 }));
  const all = data?.items ?? [];
  const current = all.find(({ name, first }) => (named ? name === named : first));
  return {
    all,
    /** The page's project, if the user has a role there. */
    current,
    others: all.filter((project) => project !== current),
    /** The name of the page's project, for sentences. Undefined for someone with one project, who sees nothing of them. */
    shownName: all.length > 1 ? current?.name : undefined,
  };
}
