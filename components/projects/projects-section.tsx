import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { pathIn } from "../data/page-project";
import { type ListedProject, useProjects } from "../data/use-projects";
import { Button } from "../ui/button";
import { Tag } from "../ui/forms/tags";
import { Section } from "../ui/layout";
import { Menu } from "../ui/menu";
import { DeleteProject, NewProject, RenameProject } from "./project-dialogs";

function ProjectRow({ project, isCurrent }: { project: ListedProject; isCurrent: boolean }) {
  const [open, setOpen] = useState<"rename" | "delete">();
  const dialog = { project, isCurrent, onClose: () => setOpen(undefined) };
  const deleting = { label: "Delete", icon: Trash2, danger: true, onSelect: () => setOpen("delete") };
  return (
    <li className="flex min-h-10 items-center gap-2">
      <a href={pathIn(project, "/")} className="truncate font-medium hover:text-accent">
        <bdi>{project.name}</bdi>
      </a>
      {isCurrent && <Tag>current</Tag>}
      <span className="ms-auto text-xs text-muted max-sm:invisible max-sm:w-0 max-sm:truncate">
        {project.first && "Used when a request names no project"}
      </span>
      <Menu
        label={`Actions for ${project.name}`}
        items={[
          { label: "Rename", icon: Pencil, onSelect: () => setOpen("rename") },
          ...(project.first ? [] : [deleting]),
        ]}
      />
      {open === "rename" && <RenameProject {...dialog} />}
      {open === "delete" && <DeleteProject {...dialog} />}
    </li>
  );
}

export function ProjectsSection() {
  const { all, current } = useProjects();
  const [creating, setCreating] = useState(false);
  return (
    <Section title="Projects">
      <p className="text-muted">
        A project keeps one team's agents, tools, connections, runs and keys apart from the others'.
      </p>
      {all.length > 1 && (
        <ul className="divide-y border-y">
          {all.map((project) => (
            <ProjectRow key={project.name} project={project} isCurrent={project === current} />
          ))}
        </ul>
      )}
      <Button icon={Plus} className="w-fit" onClick={() => setCreating(true)}>
        New project
      </Button>
      {creating && <NewProject onClose={() => setCreating(false)} />}
    </Section>
  );
}
