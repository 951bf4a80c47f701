/** An environment variable that we can do without: unset when it is empty or Deno may not read it. */
export function optionalVariable(variable: string): string | undefined {
  const { state } = Deno.permissions.querySync({ name: "env", variable });
  return (state === "granted" && Deno.env.get(variable)) || undefined;
}
