import { echo } from "./echo.ts";
import { filter } from "./filter.ts";
import { found } from "./found.ts";
import { limit } from "./limit.ts";
import { pages } from "./pages.ts";
import { procedureOf } from "./procedure.ts";
import { sameRecord } from "./same_record.ts";

/** The procedure of each check of read-only behaviour. */
export const BEHAVIOURS = {
  sameRecord: procedureOf(sameRecord),
  limit: procedureOf(limit),
  filter: procedureOf(filter),
  pages: procedureOf(pages),
  found: procedureOf(found),
  echo: procedureOf(echo),
};
