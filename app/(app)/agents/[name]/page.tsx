import { AgentPage } from "@/components/agents/agent-page";

type Props = { params: Promise<{ name: string }> };

// Next decodes a parameter for metadata, but not for the page.
export const generateMetadata = async ({ params }: Props) => ({ title: (await params).name });

export default async function Page({ params }: Props) {
  const name = decodeURIComponent((await params).name);
  return <AgentPage key={name} name={name} />;
}
