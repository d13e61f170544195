import { useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { api, queries } from "../../data/api";
import { Field, TextArea } from "../../ui/forms/field";
import { Callout } from "../../ui/states";

/**
 * Fields for editing tools' descriptions, shown where the model chose the wrong tool. An edited field stays visible.
 */
export function useDescriptionEdits(names: string[]) {
  const [edits, setEdits] = useState(new Map<string, string>());
  const tools = useQueries({
    queries: [...new Set([...edits.keys(), ...names])].map((name) =>
      queries.tools.get.queryOptions({ input: { name }, gcTime: 0 }),
    ),
  });
  const changed = tools.flatMap(({ data }) =>
    data && (edits.get(data.name) ?? data.description) !== data.description ? data : [],
  );
  return {
    changed: changed.length > 0,
    save: () =>
      Promise.all(changed.map((tool) => api.tools.save({ ...tool, description: edits.get(tool.name) ?? "" }))),
    fields: tools.map(({ data, error }) =>
      data ? (
        <Field key={data.name} label={`Description of ${data.name}`}>
          <TextArea
            rows={3}
            value={edits.get(data.name) ?? data.description}
            onChange={(text) => setEdits(new Map(edits).set(data.name, text))}
          />
        </Field>
      ) : (
        error && (
          <Callout key={error.message} tone="info">
            {error.message}
          </Callout>
        )
      ),
    ),
  };
}
