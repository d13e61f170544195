import { ConnectionList } from "@/components/building/connections/connection-list";

export const metadata = { title: "Connections" };

export default function Page() {
  return <ConnectionList />;
}
