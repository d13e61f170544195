import { expect, onTestFinished, test } from "vitest";
import { never, startLoopback } from "../support/loopback";
import { newPerson, newProject, withKey } from "../support/projects";
import { createScenario, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins } = sharedServer();

async function scenarioIn(project, setUp) {
  const created = await createScenario(project, setUp);
  onTestFinished(created.stop);
  return created;
}

const namesOf = async (client, path) => (await client.api("GET", path)).items.map(({ name }) => name);
const errorOf = async (client, ...request) => {
  const { status, body } = await client.request(...request);
  return `${status} ${body.error?.message}`;
};

test("two projects can use the same names, and each runs, tests and retries its own", async () => {
  const projects = [await newProject(reins, "Süd 店"), await newProject(reins, "North")];
  for (const [i, project] of projects.entries()) {
    const { name } = await scenarioIn(project, { script: () => answer(`From ${i}.`) });
    await project.api("POST", `/agents/${name}/rename`, { to: "Desk" });
    await project.api("PUT", `/agents/Desk/tests/test-${i}`, { input: "Hi." });
  }
  for (const [i, project] of projects.entries()) {
    expect((await project.run("Desk", "Hi.", { conversation: "mine" })).output).toBe(`From ${i}.`);
    expect(await namesOf(project, "/agents/Desk/tests")).toEqual([`test-${i}`]);
    expect((await project.api("GET", "/runs")).items).toHaveLength(1);
  }
  await projects[0].run("Desk", "Hi.", { idempotencyKey: "once" });
  await expect(projects[1].run("Desk", "Hi.", { idempotencyKey: "once" })).rejects.toThrow("409");

  await projects[0].api("DELETE", "/agents/Desk");
  expect(await namesOf(projects[1], "/agents/Desk/tests")).toEqual(["test-1"]);
  expect(await namesOf(reins, "/agents")).not.toContain("Desk");
});

test("a key works only in its project, follows its rename, and does not manage the installation", async () => {
  const project = await newProject(reins, "Keys");
  const key = withKey(reins, (await project.api("POST", "/keys", { name: "Own", role: "admin" })).key);
  await reins.api("POST", "/projects/Keys/rename", { to: "Locks" });
  expect(await key.api("GET", "/me")).toMatchObject({ project: "Locks", role: "admin" });
  expect(await namesOf(key.in("Locks"), "/projects")).toEqual(["Locks"]);
  for (const other of ["Default", "Missing"])
    expect(await errorOf(key.in(other), "GET", "/agents")).toBe(
      "403 This key works only in the project that it was made in.",
    );
  expect(await errorOf(key, "POST", "/invitations", { role: "admin" })).toMatch(/^403 .*admin of the installation/);
  expect(await errorOf(withKey(reins).in("Keys"), "GET", "/agents")).toBe('404 There is no project named "Keys".');
});

test("a person has a role in each project, directly or through a group", async () => {
  const [sales, payroll] = [await newProject(reins, "Sales"), await newProject(reins, "Payroll")];
  const ann = await newPerson(reins, sales, "builder", "ann");
  const roles = async () => (await ann.api("GET", "/projects")).items.map(({ name, role }) => `${name}:${role}`);
  expect(await roles()).toEqual(["Sales:builder"]);
  for (const other of ["Payroll", "Default", "Missing"])
    expect(await errorOf(ann.in(other), "GET", "/runs")).toBe("403 This needs the operator role.");

  await payroll.api("PUT", "/group-roles", { name: "/Finance", role: "operator" });
  await sales.api("PUT", "/group-roles", { name: "/Finance", role: "chat" });
  await reins.api("PUT", `/people/${ann.id}/groups`, { groups: ["/finance"] });
  expect(await roles()).toEqual(["Payroll:operator", "Sales:builder"]);
  expect((await payroll.api("GET", "/groups")).items).toEqual([{ name: "/finance", people: 1, role: "operator" }]);

  expect(await sales.api("PUT", `/people/${ann.id}/role`, { role: "member" })).toMatchObject({
    role: "chat",
    ownRole: "member",
  });
  await reins.api("PUT", `/people/${ann.id}/groups`, { groups: [] });
  expect(await roles()).toEqual([]);
});

test("an agent's audience decides who can chat with it, and narrowing it closes their streams", async () => {
  const hr = await newProject(reins, "HR");
  const { name } = await scenarioIn(hr, { script: never });
  await hr.publish(name);
  const people = {
    insider: await newPerson(reins, hr, "chat", "insider"),
    manager: await newPerson(reins, withKey(reins), "builder", "manager"),
  };
  await reins.api("PUT", `/people/${people.manager.id}/groups`, { groups: ["Managers"] });
  async function whoCanChat(audience) {
    if (audience) await hr.api("PUT", `/agents/${name}/audience`, { audience });
    const allowed = [];
    for (const [who, person] of Object.entries(people)) {
      const isListed = (await namesOf(person, "/me/agents")).includes(name);
      const { status } = await person.in("HR").request("POST", `/chat/${name}/turns`, { input: "Salaries?" });
      expect(status).toBe(isListed ? 200 : 404);
      if (isListed) allowed.push(who);
    }
    return allowed;
  }
  expect(await whoCanChat()).toEqual(["insider"]);
  expect(await whoCanChat({ kind: "groups", groups: ["managers"] })).toEqual(["manager"]);
  await hr.api("PUT", `/agents/${name}`, { ...(await hr.api("GET", `/agents/${name}`)), role: "Edited." });
  expect(await whoCanChat()).toEqual(["manager"]);
  expect(await whoCanChat({ kind: "everyone" })).toEqual(["insider", "manager"]);

  const outsider = people.manager.in("HR");
  const { id } = await outsider.api("POST", `/chat/${name}/turns`, { input: "Hi." });
  expect((await outsider.request("GET", `/runs/${id}`)).status).toBe(403);
  const stream = await fetch(`${reins.url}/api/v1/chat/${name}/turns/${id}/events`, { headers: outsider.headers });
  const closed = expect(stream.text()).rejects.toThrow();
  await hr.api("PUT", `/agents/${name}/audience`, { audience: { kind: "project" } });
  await closed;
});

test("a shared connection can be used but not changed, follows a rename, and stops at once when it is taken back", async () => {
  const [owner, borrower] = [await newProject(reins, "Owner"), await newProject(reins, "Borrower")];
  const backend = await startLoopback(() => ({ stock: 3 }));
  onTestFinished(backend.stop);
  const auth = { type: "bearer", token: "the-owner's-token" };
  await owner.api("PUT", "/connections/Stock", { kind: "http", baseUrl: backend.url, auth });
  await owner.api("PUT", "/connections/Stock/sharing", { projects: ["Borrower"] });
  const { name, run } = await scenarioIn(borrower, {
    tools: { look: { action: { connection: "Stock" } } },
    script: ({ json }) => (json.messages.length === 2 ? call("look") : answer("Done.")),
  });
  await borrower.publish(name);

  const changes = [
    ["PUT", "/connections/Stock", { kind: "http", baseUrl: backend.url }],
    ["DELETE", "/connections/Stock"],
    ["POST", "/connections/Stock/rename", { to: "Mine" }],
    ["POST", "/connections/Stock/duplicate", { to: "Mine" }],
    ["POST", "/connections/Stock/secrets", { secret: "more", value: "more" }],
    ["PUT", "/connections/Stock/sharing", { projects: [] }],
  ];
  for (const change of changes) expect(await errorOf(borrower, ...change)).toMatch(/^403 .*shared by another project/);
  expect(await errorOf(owner, "DELETE", "/connections/Stock")).toMatch(/^409 .*Stop sharing it first/);
  expect(await errorOf(owner, "POST", "/connections/Stock/rename", { to: name })).toMatch(/^409 /);
  expect((await owner.api("GET", "/connections/Stock/users")).items).toEqual([]);

  await owner.api("POST", "/connections/Stock/rename", { to: "Depot" });
  expect((await borrower.api("GET", "/tools/look")).action.connection).toBe("Depot");
  expect(resultsOf(await run())).toEqual([{ isError: false, content: '{"stock":3}' }]);
  expect(backend.requests[0].headers.authorization).toBe(`Bearer ${auth.token}`);

  expect(await owner.api("POST", "/previews/connection-sharing", { name: "Depot", projects: [] })).toEqual({
    consequences: [`In Borrower, this stops the tool look and version 1 of ${name}.`],
  });
  await owner.api("PUT", "/connections/Depot/sharing", { projects: [] });
  expect(resultsOf(await run("Go.", { version: "published" }))).toMatchObject([{ isError: true }]);
  expect(backend.requests).toHaveLength(1);
});

test("each project announces its own approval requests, with a link into it", async () => {
  const project = await newProject(reins, "Refunds & more");
  const receivers = [await startLoopback(() => ({})), await startLoopback(() => ({}))];
  onTestFinished(() => void receivers.map(({ stop }) => stop()));
  await reins.api("PUT", "/approvals/webhook", { url: receivers[0].url });
  await project.api("PUT", "/approvals/webhook", { url: receivers[1].url });
  await (await scenarioIn(project, { tools: { pay: { method: "POST" } }, script: [call("pay")] })).run();
  await expect.poll(() => receivers[1].requests).toHaveLength(1);
  expect(new URL(receivers[1].requests[0].json.data.url).searchParams.get("project")).toBe("Refunds & more");
  expect(receivers[0].requests).toEqual([]);
});

test("only an empty project is deleted, with its runs, keys and shares, and its audit entries stay", async () => {
  const project = await newProject(reins, "Old");
  const { name, run } = await scenarioIn(project, { script: [answer("Hi.")] });
  await run();
  const key = withKey(reins, (await project.api("POST", "/keys", { name: "Old key" })).key);
  await reins.api("PUT", "/connections/Lent", { kind: "http", baseUrl: "https://lent.example" });
  await reins.api("PUT", "/connections/Lent/sharing", { projects: ["Old"] });
  expect(await errorOf(reins, "DELETE", "/projects/Default")).toBe("409 The first project cannot be deleted.");
  expect(await errorOf(reins, "DELETE", "/projects/Old")).toMatch(/^409 Old still has 1 agent, 1 connection, 1 model/);

  for (const kind of ["agents", "connections", "models"]) await project.api("DELETE", `/${kind}/${name}`);
  expect((await reins.api("GET", "/projects/Old/deletion")).consequences).toEqual([
    "Its 1 run will be deleted.",
    "Its 1 API key will be revoked.",
  ]);
  await reins.api("DELETE", "/projects/Old");
  expect((await key.request("GET", "/me")).status).toBe(401);
  expect((await reins.api("GET", "/audit?action=keys.create")).items[0].target).toBe("Old key");
  await reins.api("DELETE", "/connections/Lent");

  const again = await newProject(reins, "Old");
  for (const list of ["/runs", "/keys", "/connections"]) expect((await again.api("GET", list)).items).toEqual([]);
});

test("demoting an admin revokes their keys in the projects where they keep no such role", async () => {
  const [kept, lost] = [await newProject(reins, "Kept"), await newProject(reins, "Lost")];
  await newPerson(reins, kept, "admin", "last-admin");
  const maker = await newPerson(reins, kept, "admin", "maker");
  for (const name of ["Kept", "Lost"]) await maker.in(name).api("POST", "/keys", { name, role: "operator" });
  const demotion = { role: "builder", revokeKeys: true };
  expect((await kept.api("PUT", `/people/${maker.id}/role`, demotion)).revoked).toEqual(["Lost"]);
  expect(await namesOf(lost, "/keys")).toEqual([]);
  const [{ id }] = (await kept.api("GET", "/keys")).items;
  await reins.api("DELETE", `/keys/${id}?project=Kept`);
});
