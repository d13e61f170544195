import { useQuery } from "@tanstack/react-query";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { Disclosure } from "../../ui/layout";

export function RemovedPeople() {
  const people = useQuery(queries.sso.removedPeople.queryOptions({ input: { limit: 10_000 } })).data?.items ?? [];
  const allow = useAction(api.sso.allowAgain);
  if (people.length === 0) return null;
  return (
    <Disclosure label={`Removed people, who cannot sign in (${people.length})`}>
      <ul className="flex flex-col gap-1">
        {people.map(({ id, name, email }) => (
          <li key={id} className="flex items-center gap-2">
            <bdi className="truncate">{name}</bdi>
            <span className="flex-1 truncate text-muted">{email}</span>
            <Button small disabled={allow.isPending} onClick={() => allow.mutate({ id })}>
              Allow again
            </Button>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
