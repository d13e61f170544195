"use client";

import { useQuery } from "@tanstack/react-query";
import { FileJson, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { noAnswer } from "@/lib/api/client";
import { API_URL } from "../../data/api";
import { Button, buttonClass } from "../../ui/button";
import { PageHeader, SearchBox, Section } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { KEY_VARIABLE } from "./curl";
import { Prose } from "./fields";
import { OTHER_ROUTES } from "./other-routes";
import { RouteEntry } from "./route-entry";
import { matches, type Route, routesOf } from "./routes";

const DOCUMENT_URL = `${API_URL}/openapi.json`;

const BASICS = [
  `Send an API key as \`Authorization: Bearer KEY\`. The examples read it from \`${KEY_VARIABLE}\`, and you fill in what is in capitals. Each route shows the minimum role that it needs.`,
  "A failure is `{ error: { code, message } }` with a fitting status. A list is `{ items, next }`: pass `next` as `cursor` for the following page.",
];

async function fetchRoutes(): Promise<Route[]> {
  const response = await fetch(DOCUMENT_URL).catch(noAnswer);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const routes = routesOf(await response.json().catch(noAnswer));
  // Most readers come to run an agent.
  const running = routes.filter(({ group }) => group === "Runs");
  return [...new Set([...running, ...OTHER_ROUTES, ...routes])];
}

const scrollTo = (id: string) => document.getElementById(id)?.scrollIntoView();

function Groups({ routes, withBasics }: { routes: Route[]; withBasics: boolean }) {
  useEffect(() => void scrollTo(new URLSearchParams(location.search).get("route") ?? ""), []);
  const groups = [...new Set(routes.map(({ group }) => group))];
  return (
    <div className="flex min-h-0 flex-1">
      <nav aria-label="Groups" className="flex w-44 shrink-0 flex-col overflow-y-auto border-e p-2 max-md:hidden">
        {groups.map((group) => (
          <Button key={group} small look="quiet" className="justify-start!" onClick={() => scrollTo(group)}>
            {group}
          </Button>
        ))}
      </nav>
      <div className="min-w-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-5xl">
          {withBasics && (
            <Section title="Basics" className="gap-1!">
              {BASICS.map((text) => (
                <Prose key={text} text={text} />
              ))}
            </Section>
          )}
          {groups.map((group) => (
            <div key={group} id={group}>
              <Section title={group}>
                <ul className="divide-y border-y">
                  {routes
                    .filter((route) => route.group === group)
                    .map((route) => (
                      <RouteEntry key={route.id} route={route} />
                    ))}
                </ul>
              </Section>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

export function Reference() {
  const routes = useQuery({ queryKey: ["reference"], queryFn: fetchRoutes, staleTime: Infinity });
  const [search, setSearch] = useState("");
  return (
    <>
      <PageHeader title="API reference">
        <SearchBox label="Search routes" value={search} onChange={setSearch} />
        <a href={DOCUMENT_URL} className={buttonClass()}>
          <FileJson /> OpenAPI
        </a>
      </PageHeader>
      <Loaded query={routes}>
        {(all) => {
          const found = all.filter((route) => matches(route, search));
          return found.length > 0 ? (
            <Groups routes={found} withBasics={!search} />
          ) : (
            <Empty icon={SearchX} title="No route matches">
              <Button onClick={() => setSearch("")}>Clear the search</Button>
            </Empty>
          );
        }}
      </Loaded>
    </>
  );
}
