import { Fragment } from "react";

export const Facts = ({ facts }: { facts: Record<string, string> }) => (
  <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-1">
    {Object.entries(facts).map(([label, value]) => (
      <Fragment key={label}>
        <dt className="text-muted">{label}</dt>
        <dd className="wrap-anywhere">
          <bdi>{value}</bdi>
        </dd>
      </Fragment>
    ))}
  </dl>
);
