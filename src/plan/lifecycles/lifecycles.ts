/** Lets the tools that may write act on records of the run's own, and on no others. */
import { casesIn, type Folder } from "../../engine/model/case.ts";
import { folder, type Planner } from "../planner.ts";
import { lifeFolder } from "./behaviour_cases.ts";
import { confine } from "./ownership.ts";
import { Recipes } from "./recipes.ts";
import { toolsIn } from "./tools.ts";

/** Changes the cases of those tools in place, and gives the folder "04 Records". */
export function addLifecycles(folders: Folder[], planner: Planner): Folder | undefined {
  if (
    casesIn(folders).every(({ delivery }) => (delivery.tool?.permit ?? "read-only") === "read-only")
  ) {
    return undefined;
  }
  const tools = toolsIn(folders, planner);
  const recipes = new Recipes(tools.filter((it) => !it.isRest), planner);
  const lives = recipes.kinds.all.map((kind) => lifeFolder(kind, recipes, planner));
  for (const tool of tools) confine(tool, recipes, planner);
  return folder({ name: "04 Records" }, lives);
}

/** The folder "98 Clean-up", if any of the given cases may create a record. */
export function cleanupFolder(folders: Folder[], planner: Planner): Folder | undefined {
  const creates = casesIn(folders).some(({ delivery }) =>
    delivery.bind?.some(({ from }) => from.kind === "records" && from.kinds)
  );
  return folder({ name: "98 Clean-up" }, [
    creates && planner.case(
      "nothing that this run created is left",
      planner.request(planner.era.idleMethod),
      { kind: "cleanup" },
      { cleanup: true },
    ),
  ]);
}
