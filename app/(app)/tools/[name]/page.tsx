import { ToolPage } from "@/components/tools/tool-page";

type Props = { params: Promise<{ name: string }> };

// Next decodes a parameter for metadata, but not for the page.
export const generateMetadata = async ({ params }: Props) => ({ title: (await params).name });

export default async function Page({ params }: Props) {
  const name = decodeURIComponent((await params).name);
  return <ToolPage key={name} name={name} />;
}
