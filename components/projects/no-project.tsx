"use client";

import { FolderX } from "lucide-react";
import { buttonClass } from "../ui/button";
import { Empty } from "../ui/states";

/** The same for a project that does not exist and for a forbidden one, so that nobody learns which exist. */
export const NoProject = () => (
  <main className="flex flex-1">
    <Empty
      icon={FolderX}
      title="You cannot open this project"
      text="It may have been renamed or deleted, or you have no role in it. An admin can give you one."
    >
      <a href="/" className={buttonClass("primary")}>
        Go to your home page
      </a>
    </Empty>
  </main>
);
