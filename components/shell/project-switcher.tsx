import { Check, ChevronsUpDown, Plus } from "lucide-react";
import { usePathname } from "next/navigation";
import { DropdownMenu } from "radix-ui";
import { useState } from "react";
import { pathIn } from "../data/page-project";
import { type ListedProject, useProjects } from "../data/use-projects";
import { useCan } from "../data/use-role";
import { NewProject } from "../projects/project-dialogs";
import { Button } from "../ui/button";
import { MENU_ITEM } from "../ui/menu";
import { placesFor } from "./places";

/** The same section in the other project, or its home page if the user's role there does not open that section. */
const counterpartOf = (path: string, project: ListedProject) =>
  pathIn(project, placesFor(project.role).find(({ section }) => section.test(path))?.href ?? "/");

export function ProjectSwitcher() {
  const path = usePathname();
  const { all, current } = useProjects();
  const administers = useCan("admin");
  const [creating, setCreating] = useState(false);
  if (all.length < 2) return null;
  return (
    <>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger asChild>
          <Button aria-label={current && `Project: ${current.name}`} className="min-h-7! max-w-28 px-2! sm:max-w-48">
            <bdi className="truncate">{current?.name ?? "Projects"}</bdi>
            <ChevronsUpDown className="text-muted" />
          </Button>
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content
            align="start"
            sideOffset={4}
            className="floating z-50 max-h-[70vh] w-64 overflow-y-auto p-1 outline-none"
          >
            {all.map((project) => (
              <DropdownMenu.Item key={project.name} asChild className={MENU_ITEM}>
                <a href={counterpartOf(path, project)} aria-current={project === current}>
                  <Check className={project === current ? "" : "invisible"} />
                  <bdi className="truncate">{project.name}</bdi>
                  {!administers && <span className="ms-auto text-xs text-muted">{project.role}</span>}
                </a>
              </DropdownMenu.Item>
            ))}
            {administers && (
              <>
                <DropdownMenu.Separator className="-mx-1 my-1 border-t" />
                <DropdownMenu.Item className={MENU_ITEM} onSelect={() => setCreating(true)}>
                  <Plus /> New project…
                </DropdownMenu.Item>
              </>
            )}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {creating && <NewProject onClose={() => setCreating(false)} />}
    </>
  );
}
