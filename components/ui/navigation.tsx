// biome-ignore-all lint/style/noRestrictedImports: Every other file gets these from here.
// Next's link and router, but they keep the page's project in the URL.
import NextLink from "next/link";
import { useRouter as useNextRouter } from "next/navigation";
import type { ComponentProps } from "react";
import { useInProject } from "../data/page-project";

export function Link({ href, ...props }: ComponentProps<typeof NextLink> & { href: string }) {
  return <NextLink href={useInProject()(href)} {...props} />;
}

export function useRouter() {
  const [router, inProject] = [useNextRouter(), useInProject()];
  return {
    push: (path: string) => router.push(inProject(path)),
    replace: (path: string) => router.replace(inProject(path)),
  };
}
