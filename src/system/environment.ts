/** An environment variable, if it is set and Deno may read it. Deno is never made to ask. */
export function permittedVariable(variable: string): string | undefined {
  const { state } = Deno.permissions.querySync({ name: "env", variable });
  return state === "granted" ? Deno.env.get(variable) : undefined;
}

/** A variable that we can do without. An empty one counts as unset. */
export function optionalVariable(variable: string): string | undefined {
  return permittedVariable(variable) || undefined;
}
