import { type Setting, textOf } from "../expansion.ts";
import type { Field } from "../field.ts";
import type { Entry, HttpDescription } from "../target.ts";
import { type ConfigServer, URL_KEYS } from "./server.ts";
import type { ConfigVariables } from "./variables.ts";

/** A server behind a URL. */
export function httpServer(
  { field: server }: ConfigServer,
  variables: ConfigVariables,
): HttpDescription {
  function optional(field: Field): Setting | undefined {
    return field.present ? () => variables.expand(field) : undefined;
  }
  const description: HttpDescription = {
    kind: "http",
    url: () => variables.expand(server.get(...URL_KEYS)),
    place: server.get(...URL_KEYS),
    headers: headersOf(server, variables),
  };
  // opencode switches OAuth off with `false`.
  const given = server.get("oauth", "auth");
  // Codex has the scopes beside its OAuth settings.
  if (!given.isMap && !server.get("scopes").present) return description;
  const oauth = given.isMap ? given : server;
  const scope = server.get("scopes").present ? server.get("scopes") : oauth.get("scopes", "scope");
  const redirectPort = /:(\d{1,5})(?:\/|$)/.exec(oauth.get("redirectUri").text() ?? "")?.[1];
  description.oauth = {
    clientId: optional(oauth.get("clientId", "client_id", "CLIENT_ID")),
    clientSecret: optional(oauth.get("clientSecret", "client_secret", "CLIENT_SECRET")),
    scope: Array.isArray(scope.value)
      ? () => [{ text: scope.items().map((item) => textOf(variables.expand(item))).join(" ") }]
      : optional(scope),
    callbackPort: oauth.get("callbackPort", "callback_port").count(65_535) ??
      (redirectPort === undefined ? undefined : Number(redirectPort)),
  };
  return description;
}

function headersOf(server: Field, variables: ConfigVariables): Entry[] {
  const written = [
    server.get("headers", "http_headers"),
    server.get("requestOptions").get("headers"),
  ];
  const headers = written.flatMap((it) => it.pairs())
    .filter(([, value]) => value.present && !variables.isLeftOut(value))
    .map(([name, value]): Entry => [name, () => variables.expand(value), value]);
  // Codex names variables. A header whose variable is not set is left out, but a token is not.
  for (const [name, variable] of server.get("env_http_headers").members()) {
    const value = variables.named(variable.text() ?? "", variable);
    if (value?.[0]?.text) headers.push([name, () => value, variable]);
  }
  const token = server.get("bearer_token_env_var");
  if (!token.present) return headers;
  // People paste the token itself here, so only what looks like a name is quoted.
  const name = token.text()!;
  const shown = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)*$/.test(name) ? name : "that this names";
  const bearer: Setting = () => [{ text: "Bearer " }, ...variables.required(name, token, shown)];
  return [...headers, ["Authorization", bearer, token]];
}
