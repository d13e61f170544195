import { sameJson } from "@/lib/core/json/json";

/**
 * A three-way merge, field by field. If both sides changed a field, `mine` wins and the field is listed in `clashes`.
 */
export function merge<Form extends object>(
  base: Form,
  mine: Form,
  theirs: Form,
): { merged: Form; clashes: (keyof Form)[] } {
  const fields = Object.keys({ ...base, ...mine, ...theirs }) as (keyof Form)[];
  const changedByThem = fields.filter(
    (field) => !sameJson(base[field], theirs[field]) && !sameJson(mine[field], theirs[field]),
  );
  const clashes = changedByThem.filter((field) => !sameJson(base[field], mine[field]));
  const taken = changedByThem.filter((field) => !clashes.includes(field));
  return { merged: { ...mine, ...Object.fromEntries(taken.map((field) => [field, theirs[field]])) }, clashes };
}
