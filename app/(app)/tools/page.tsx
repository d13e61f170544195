import { ToolList } from "@/components/tools/tool-list";

export const metadata = { title: "Tools" };

export default function Page() {
  return <ToolList />;
}
