import { test } from "node:test";
import { openShop, prepare } from "./session.ts";
import { brokenBuild } from "./topics/build.ts";
import { choices } from "./topics/choices.ts";
import { addBranches, filesOnDisk } from "./topics/files.ts";
import { weakRanking } from "./topics/weak.ts";

test("what is shown stays true while the project changes", async (t) => {
  const { shop, workbench } = prepare(t);
  await addBranches(shop);
  const session = await openShop(t, shop, workbench, { "security.workspace.trust.enabled": false });
  await weakRanking(session);
  await filesOnDisk(session);
  await brokenBuild(session);
  await choices(session);
});
