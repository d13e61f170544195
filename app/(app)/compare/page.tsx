import { Comparison } from "@/components/runs/compare/comparison";

export const metadata = { title: "Comparison" };

export default function Page() {
  return <Comparison />;
}
