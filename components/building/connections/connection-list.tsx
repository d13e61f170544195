"use client";

import { Plug } from "lucide-react";
import { count } from "@/lib/core/text/words";
import type { StoredConnection } from "../../data/api";
import { useConnections } from "../../data/lists";
import type { Column } from "../../ui/table";
import { DefinitionList } from "../definitions/definition-list";
import { AUTH_LABELS } from "./auth-fields";
import { ConnectionDialog } from "./connection-dialog";
import { CONNECTION_KINDS } from "./connection-fields";

function authenticationOf({ auth: { type } = { type: "none" }, moreKeys = [], secrets = [] }: StoredConnection) {
  const others = [
    moreKeys.length > 0 && count(moreKeys.length, type === "none" ? "key" : "more key"),
    secrets.length > 0 && count(secrets.length, "secret"),
  ];
  return [type !== "none" && AUTH_LABELS[type], ...others].filter(Boolean).join(", ") || AUTH_LABELS.none;
}

const COLUMNS: Column<StoredConnection>[] = [
  { title: "Kind", className: "w-32 max-sm:hidden", cell: ({ kind }) => CONNECTION_KINDS[kind].label },
  { title: "Address", className: "text-muted", cell: ({ baseUrl }) => baseUrl },
  { title: "Authentication", className: "w-56 max-sm:hidden", cell: authenticationOf },
];

export const ConnectionList = () => (
  <DefinitionList
    kind="connection"
    title="Connections"
    icon={Plug}
    purpose="The systems that tools call: an address, and its secret."
    query={useConnections()}
    columns={COLUMNS}
    editor={ConnectionDialog}
  />
);
