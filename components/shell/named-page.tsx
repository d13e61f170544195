import type { ComponentType } from "react";

type Props = { params: Promise<{ name: string }> };

// Next decodes a parameter for metadata, but not for the page.
export const generateMetadata = async ({ params }: Props) => ({ title: (await params).name });

/** Creates a page for the agent or tool that the URL names. The page remounts when the name changes. */
export const namedPage = (Screen: ComponentType<{ name: string }>) =>
  async function Page({ params }: Props) {
    const name = decodeURIComponent((await params).name);
    return <Screen key={name} name={name} />;
  };
