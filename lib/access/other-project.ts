import type { Principal, Rank } from "../core/roles";
import { inProject, type Stores } from "../store/stores";
import { authorize } from "./authorize";
import { getPerson, principalOfPerson } from "./people";

/**
 * The same caller in another project, with the role that they have there. Throws unless that is at least `role`. Only
 * admins get past this for a project that does not exist, so nobody else learns which projects there are.
 */
export async function authorizedIn<Caller extends Stores & { principal: Principal }>(
  caller: Caller,
  project: string,
  role: Rank,
): Promise<Caller> {
  const { db, definitions, principal: here } = caller;
  const projectId = definitions.projectNamed(project)?.id ?? "";
  const person = here.userId && (await getPerson(db, here.userId));
  const key = here.limitedToProject ? here : { ...here, projectId };
  const there = {
    ...inProject(caller, projectId),
    principal: person ? await principalOfPerson(db, person, projectId) : key,
  };
  await authorize(there, role, "project", `This needs the ${role} role in the project "${project}".`);
  return there;
}
