import { RunList } from "@/components/runs/list/run-list";

export const metadata = { title: "Runs" };

export default function Page() {
  return <RunList />;
}
