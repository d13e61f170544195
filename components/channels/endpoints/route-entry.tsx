import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { useUrlState } from "../../data/use-url-state";
import { Tag } from "../../ui/forms/tags";
import { Fields, Prose, shapesOf } from "./fields";
import { curlFor, type Route } from "./routes";
import { SnippetTabs } from "./snippet-tabs";

function accessText({ role, takesLimitedKeys }: Route): string {
  if (!role) return "Needs no API key.";
  const needs = role === "visitor" ? "Takes any key, or a visitor's token." : `Needs the ${role} role.`;
  return `${needs} A key that is limited to one agent ${takesLimitedKeys ? "may call it" : "is refused"}.`;
}

function Details({ route }: { route: Route }) {
  const parts = { Path: route.parameters, Query: route.query, Body: route.body, Response: route.response };
  return (
    <div className="grid gap-x-6 gap-y-3 pt-1 pb-4 sm:ps-6 lg:grid-cols-2">
      <div className="flex min-w-0 flex-col gap-3">
        <Prose text={accessText(route)} />
        {route.notes && <Prose text={route.notes} />}
        {Object.entries(parts).map(
          ([title, schema]) =>
            schema &&
            shapesOf(schema, schema).length > 0 && (
              <div key={title}>
                <h3 className="border-b pb-1 text-xs font-semibold">{title}</h3>
                <Fields schema={schema} isResponse={title === "Response"} />
              </div>
            ),
        )}
      </div>
      <SnippetTabs label="Example" snippets={{ curl: curlFor(route, location.origin) }} />
    </div>
  );
}

/** The URL names the entry that was opened last, so that it can be shared. */
export function RouteEntry({ route }: { route: Route }) {
  const { id, method, path, summary, role } = route;
  const [{ route: linked }, setUrl] = useUrlState<"route">();
  const [open, setOpen] = useState(id === linked);
  function toggle() {
    setOpen(!open);
    setUrl({ route: open ? undefined : id });
  }
  return (
    <li id={id}>
      <button
        type="button"
        aria-expanded={open}
        onClick={toggle}
        className="flex min-h-9 w-full items-start gap-2 py-2 text-start hover:bg-sunken"
      >
        <ChevronRight className={clsx("mt-0.5 text-muted", open && "rotate-90")} />
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3">
          <code className="flex font-mono text-xs">
            <span className="w-13 shrink-0 text-muted">{method} </span>
            <span className="font-medium wrap-anywhere">{path}</span>
          </code>
          <span className="text-muted">{summary}</span>
        </span>
        {role && <Tag>{role}</Tag>}
      </button>
      {open && <Details route={route} />}
    </li>
  );
}
