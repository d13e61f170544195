import { PeoplePage } from "@/components/access/people/people-page";

export const metadata = { title: "People" };

export default function Page() {
  return <PeoplePage />;
}
