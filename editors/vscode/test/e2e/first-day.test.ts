import { test } from "node:test";
import { startModel } from "./model.ts";
import { openShop, prepare } from "./session.ts";
import { marks } from "./topics/marks.ts";
import { laterReports } from "./topics/reports.ts";
import { review } from "./topics/review.ts";
import { plantedSettings, plantSettings, trust } from "./topics/trust.ts";

test("a user's first day, from a failure to its fix", async (t) => {
  const { home, shop, workbench } = prepare(t);
  const model = await startModel(t, home);
  plantSettings(shop, model);
  const session = await openShop(t, shop, workbench);
  await trust(session);
  await marks(session);
  await plantedSettings(session, model);
  await review(session, model);
  await laterReports(session);
});
