"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import type { Project } from "@/lib/core/projects";
import { allows, type Rank } from "@/lib/core/roles";
import { hasErrorCode } from "../data/api";
import { PageProject } from "../data/page-project";
import { useMe } from "../data/use-role";

/** Reloads when the user's role is lowered or the project is gone, so that the server decides what they may still see. */
function useReloadOnLostAccess() {
  const { data, error } = useMe();
  const role = hasErrorCode(error, "not_found") ? "member" : data?.role;
  const previous = useRef<Rank>(undefined);
  useEffect(() => {
    if (role && previous.current && !allows(role, previous.current)) location.reload();
    previous.current = role;
  }, [role]);
}

/** Holds a page to the project that it was loaded for. Leave `project` out for the first one. */
export function InProject({ project, children }: { project?: Project; children: ReactNode }) {
  useReloadOnLostAccess();
  // The server can redirect a navigation to another project, and that needs a new page.
  const hasLeft = (useSearchParams().get("project") ?? undefined) !== project?.name;
  useEffect(() => {
    if (hasLeft) location.reload();
  }, [hasLeft]);
  return (
    <div data-project={project?.id} data-project-name={project?.name} className="contents">
      <PageProject value={project}>{!hasLeft && children}</PageProject>
    </div>
  );
}
