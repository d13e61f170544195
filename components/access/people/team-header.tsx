import type { ReactNode } from "react";
import { PageHeader } from "../../ui/layout";
import { Switcher } from "../../ui/switcher";

const VIEWS = { Members: "/people", "Audit log": "/audit" };

export function TeamHeader({ view, children }: { view: keyof typeof VIEWS; children?: ReactNode }) {
  const views = Object.entries(VIEWS).map(([label, href]) => ({ label, href, current: label === view }));
  return (
    <PageHeader title="People" beside={<Switcher label="View" views={views} />}>
      {children}
    </PageHeader>
  );
}
