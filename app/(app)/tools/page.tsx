import { ToolList } from "@/components/building/tools/list/tool-list";

export const metadata = { title: "Tools" };

export default function Page() {
  return <ToolList />;
}
