import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { Outputs } from "@/lib/api/client";
import { queries } from "../../data/api";
import { buttonClass } from "../../ui/button";
import { Disclosure } from "../../ui/layout";
import { Callout } from "../../ui/states";
import { ValueView } from "../../ui/text/json-view";
import { Facts } from "./facts";

type Person = NonNullable<Outputs["sso"]["testResult"]["person"]>;

const ACCOUNTS: Record<Person["account"], string> = {
  new: "A new one",
  linked: "The one with this address, which loses its password",
  known: "The one that they already use",
};

const rolesOf = ({ admin, roles }: Person) =>
  admin ? "admin" : roles.map(({ project, role }) => `${role} in ${project}`).join(", ") || "None yet";

/** Follows a test, whose sign-in happens in another tab. */
export function TestResult({ id, url }: Outputs["sso"]["startTest"]) {
  const { data, error } = useQuery(
    queries.sso.testResult.queryOptions({
      input: { id },
      refetchInterval: ({ state }) => state.data?.status === "waiting" && !state.error && 1000,
      refetchIntervalInBackground: true,
    }),
  );
  if (error) return <Callout>{error.message}</Callout>;
  if (!data || data.status === "waiting")
    return (
      <Callout
        tone="info"
        actions={
          <a href={url} target="_blank" rel="noreferrer" className={buttonClass("plain", true)}>
            Open it again
          </a>
        }
      >
        Sign in on the tab that opened. You stay signed in here. If the provider shows an error, check the client ID and
        the redirect address.
      </Callout>
    );
  const { person, problem, warnings = [], claims } = data;
  return (
    <section aria-label="Test result" className="flex flex-col gap-2.5 border-t pt-3.5">
      <Callout>{problem}</Callout>
      {person && (
        <>
          <p role="status" className="flex items-center gap-1.5 font-medium">
            <CircleCheck className="text-good" /> The sign-in worked. This person would get:
          </p>
          <Facts
            facts={{
              Account: ACCOUNTS[person.account],
              Name: person.name,
              Email: person.email ?? "None",
              Groups: person.groups.join(", ") || "None",
              Roles: rolesOf(person),
            }}
          />
        </>
      )}
      <Callout tone="waiting">{warnings.join("\n")}</Callout>
      {claims && (
        <Disclosure label="Claims from the provider" open={!person}>
          <ValueView value={claims} />
        </Disclosure>
      )}
    </section>
  );
}
