import { Home } from "@/components/home/home";

export const metadata = { title: "Agents" };

export default function Page() {
  return <Home />;
}
