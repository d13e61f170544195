import { useQuery } from "@tanstack/react-query";
import type { Listed, Model } from "@/lib/core/definitions/model";
import { queries } from "../../data/api";

/** What the server's price list has for a model that is being typed. Asking it contacts no provider. */
export function useListed({ baseUrl, model }: Model): Listed {
  const enabled = URL.canParse(baseUrl) && model.trim() !== "";
  return useQuery(queries.models.listed.queryOptions({ input: { baseUrl, model }, enabled })).data ?? {};
}
