import type { ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";

type Loader = () => Promise<{ run(invocation: Invocation): Promise<ExitCode> }>;

/** The code of each command, by its name. It loads only when the command runs. */
export const LOADERS: Readonly<Record<string, Loader>> = {
  "generate": () => import("./generate.ts"),
  "test": () => import("./test.ts"),
  "lint": () => import("./lint.ts"),
  "init": () => import("./init.ts"),
  "diff": () => import("./diff.ts"),
  "inspect": () => import("./inspect.ts"),
  "tools list": () => import("./list.ts"),
  "tools call": () => import("./tools_call.ts"),
  "resources list": () => import("./list.ts"),
  "resources templates list": () => import("./list.ts"),
  "resources read": () => import("./resources_read.ts"),
  "prompts list": () => import("./list.ts"),
  "prompts get": () => import("./prompts_get.ts"),
  "bridge": () => import("./bridge.ts"),
  "login": () => import("./login.ts"),
  "logout": () => import("./logout.ts"),
  "completions": () => import("./completions.ts"),
};
