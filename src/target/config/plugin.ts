import { basename, dirname, join, resolve } from "node:path";
import { pathExists } from "../../system/files.ts";
import type { Field } from "../field.ts";
import { readConfigFile } from "./file.ts";
import { serversIn } from "./layouts.ts";
import type { ConfigServer } from "./server.ts";

const MANIFEST_FOLDER = ".claude-plugin";

/**
 * The servers of a file with what a Claude Code plugin adds: its manifest declares the settings,
 * and may leave the servers to other files.
 */
export async function withPlugin(
  servers: ConfigServer[],
  root: Field,
  path: string,
): Promise<ConfigServer[]> {
  const folder = dirname(resolve(path));
  const plugin = basename(folder) === MANIFEST_FOLDER ? dirname(folder) : folder;
  const isManifest = basename(path) === "plugin.json" && root.isMap;
  const beside = join(plugin, MANIFEST_FOLDER, "plugin.json");
  if (!isManifest && !(basename(path).endsWith("mcp.json") && pathExists(beside))) return servers;
  const manifest = isManifest ? root : await readConfigFile(beside);
  const all = [...servers];
  for (const file of isManifest ? filesOf(manifest, plugin) : []) {
    const isNew = ({ name }: ConfigServer): boolean => !all.some((it) => it.name === name);
    all.push(...serversIn(await readConfigFile(file), file).filter(isNew));
  }
  const settings = manifest.get("userConfig").members();
  return all.map((server) => {
    return { ...server, plugin, inputs: new Map([...settings, ...server.inputs]) };
  });
}

function filesOf(manifest: Field, plugin: string): string[] {
  const named = [manifest.get("mcpServers").value].flat().filter((it) => typeof it === "string");
  const usual = pathExists(".mcp.json", plugin) ? [".mcp.json"] : [];
  return [...named, ...usual].map((file) => resolve(plugin, file));
}
