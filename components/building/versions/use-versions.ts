import { useQuery } from "@tanstack/react-query";
import type { Outputs } from "@/lib/api/client";
import { queries } from "../../data/api";

export type Versions = Outputs["versions"]["list"];
export type Diff = Outputs["versions"]["diff"];

export const useVersions = (name: string) =>
  useQuery(queries.versions.list.queryOptions({ input: { name, limit: 10_000 } }));

export const labelOf = ({ version }: { version: number | null }): string => (version ? `Version ${version}` : "Draft");
