import { Comparison } from "@/components/compare/comparison";

export const metadata = { title: "Comparison" };

export default function Page() {
  return <Comparison />;
}
