// Decides in which project a page opens, or where its visitor goes instead. Pages hold no data: the API guards that.
import { isAuthorized, type Resource } from "../access/authorize";
import { projectsOf } from "../access/memberships";
import { FIRST_PROJECT, type Project, pathInProject } from "../core/projects";
import type { Principal, Rank } from "../core/roles";
import { type GlobalStores, inProject } from "../store/stores";

/** The least role for each section. Other sections need the builder role. */
const SECTIONS = new Map<string, Rank>([
  ["chat", "member"],
  ["settings", "member"],
  ["approvals", "operator"],
  ["runs", "operator"],
  ["compare", "operator"],
  ["reference", "operator"],
  ["audit", "admin"],
  ["people", "admin"],
]);

const HOMES: Partial<Record<Rank, string>> = { operator: "/approvals", builder: "/", admin: "/" };

type ProjectWithRole = Project & { role: Rank };

/** With neither field, the page says that the project cannot be opened, and does not tell whether it exists. */
export type Destination = { project?: Project; redirect?: string };

const homeIn = (project: ProjectWithRole): Destination => ({
  redirect: pathInProject(HOMES[project.role] ?? "/chat", project),
});

/** Opens the page if its URL names the project as links do, and otherwise corrects the URL. */
function openIn(project: Project, { pathname, searchParams }: URL): Destination {
  if (searchParams.get("project") === (project.id === FIRST_PROJECT ? null : project.name)) return { project };
  const query = new URLSearchParams([...searchParams].filter(([key]) => key !== "project"));
  // A path that starts with two slashes would redirect to another site.
  return { redirect: pathInProject(pathname.replace(/^\/+/, "/") + (query.size > 0 ? `?${query}` : ""), project) };
}

export async function destinationOf(stores: GlobalStores, principal: Principal, url: URL): Promise<Destination> {
  const { db, definitions } = stores;
  const [, section = "", item = ""] = url.pathname.split("/").map(decodeURIComponent);
  const mayOpen = ({ id, role }: ProjectWithRole, resource: Resource = "none") =>
    isAuthorized(
      { ...inProject(stores, id), principal: { ...principal, projectId: id, role } },
      SECTIONS.get(section) ?? "builder",
      resource,
    );
  const theirs = await projectsOf({ ...stores, principal });

  // A run's id is enough to find it, so links in old messages still work after its project is renamed.
  const runId = section === "approvals" ? url.searchParams.get("run") : section === "runs" && item;
  if (runId && /^[\w-]+$/.test(runId)) {
    const run = await db.run.findUnique({ where: { id: runId }, select: { projectId: true } });
    const home = theirs.find(({ id }) => id === run?.projectId);
    if (home && (await mayOpen(home))) return openIn(home, url);
  }

  const name = url.searchParams.get("project")?.normalize();
  const asked = name ? definitions.projectNamed(name) : definitions.project(FIRST_PROJECT);
  const joined = theirs.find(({ id }) => id === asked?.id);
  if (joined && (await mayOpen(joined))) return openIn(joined, url);

  // An agent's audience can include people who have no role in its project.
  const isChat = section === "chat" && item && principal.userId;
  if (isChat && asked && (await mayOpen({ ...asked, role: "member" }, { agent: item.normalize() })))
    return openIn(asked, url);

  // Such people go on from that chat to the list of chats and to their settings, which need no project.
  const needsNoProject = !item && SECTIONS.get(section) === "member" && principal.role !== "admin";
  if (name && !needsNoProject) return joined ? homeIn(joined) : {};

  if (section && !item) for (const project of theirs) if (await mayOpen(project)) return openIn(project, url);
  if (joined) return homeIn(joined);
  // An agent or a tool of the same name in another project is not the one that the link means.
  if (theirs[0]) return item ? {} : homeIn(theirs[0]);
  return needsNoProject ? openIn({ id: FIRST_PROJECT, name: "" }, url) : { redirect: "/chat" };
}
