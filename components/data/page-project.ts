// A page works in one project from when it is loaded, and opening another project loads a new page. So no cached query
// crosses between projects, and a save that ends after the user has moved on still goes to the right one.
import { createContext, useCallback, useContext } from "react";
import { FIRST_PROJECT, type Project, pathInProject } from "@/lib/core/projects";

/** The project that the URL names. Undefined in the first project. */
export const PageProject = createContext<Project | undefined>(undefined);

/** The value of `PageProject`, for code outside of rendering. */
export function pageProject(): Project | undefined {
  const { project: id, projectName: name } = document.querySelector<HTMLElement>("[data-project]")?.dataset ?? {};
  return id && name ? { id, name } : undefined;
}

/** Returns a function that adds the page's project to the path of a page or of a download. */
export function useInProject(): (path: string) => string {
  const project = useContext(PageProject);
  return useCallback((path) => pathInProject(path, project), [project]);
}

/** A path in a project that the API has named. Open it with a plain `<a>`, which loads a new page. */
export const pathIn = ({ name, first }: { name: string; first?: boolean }, path: string): string =>
  pathInProject(path, { name, id: first ? FIRST_PROJECT : "" });

/** Makes a key in browser storage the project's own. It uses the id, so that a rename loses nothing. */
export function keyInProject(key: string): string {
  const project = pageProject();
  return project ? `${key}/in/${project.id}` : key;
}
