import type { Subject } from "../engine/model/expectation.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import { Failure } from "../common/failure.ts";
import { asString, getOwn, type JsonObject } from "../common/json.ts";
import { REDACTED } from "../common/secrets.ts";
import { offers, type Snapshot } from "../protocol/snapshot.ts";
import { templateVariables } from "../protocol/uri_template.ts";
import { resourcesListing } from "./listing_findings.ts";
import { templateAddress } from "./given_values.ts";
import { folder, label, type Planner, REFUSED } from "./planner.ts";
import { textValues } from "./text_values.ts";
import type { Case, Folder } from "../engine/model/case.ts";

const UNKNOWN_URI = "mcp2postman://no-such-resource";

type Template = Snapshot["resource_templates"][number];

/** The folder "02 Resources". */
export function resourcesFolder(planner: Planner): Folder | undefined {
  const { options, snapshot } = planner;
  const offered = offers(snapshot, "resources") || offers(snapshot, "resource_templates");
  if (!options.resources || !offered) return undefined;
  const templates = snapshot.resource_templates;
  // A template that starts with a variable may serve any URI at all.
  const servesAnything = templates.some(({ uriTemplate }) => uriTemplate.startsWith("{"));

  return folder({ name: "02 Resources" }, [
    resourcesListing(planner),
    !snapshot.unsupported?.includes("resource_templates") &&
    planner.listing("resource_templates", templates.length === 0 || undefined),
    ...snapshot.resources.map((resource) => {
      const name = asString(resource.name) || resource.uri;
      const subject: Subject = { kind: "resource", name: resource.uri };
      return readCase(name, subject, resource, { uri: resource.uri }, planner);
    }),
    ...templates.map((template) => {
      const name = `template ${asString(template.name) || template.uriTemplate}`;
      const subject: Subject = { kind: "template", name: template.uriTemplate };
      return readCase(name, subject, template, expansionOf(template, planner), planner);
    }),
    options.negativeTests && planner.case(
      `resources/read missing 'uri'${REFUSED}`,
      planner.request("resources/read", {}),
      {
        kind: "rejection",
        subject: { kind: "resource", name: "" },
        rule: "required",
        path: ["uri"],
      },
    ),
    options.protocolTests && !servesAnything && planner.case(
      `resources/read unknown resource${REFUSED}`,
      planner.request("resources/read", { uri: UNKNOWN_URI }),
      { kind: "unknown", subject: { kind: "resource", name: UNKNOWN_URI } },
    ),
  ]);
}

interface Address {
  uri: string;
  invented?: boolean;
  unusable?: string;
  delivery?: Delivery;
}

function readCase(
  name: string,
  subject: Subject,
  entry: JsonObject,
  { uri, invented, unusable, delivery }: Address,
  planner: Planner,
): Case {
  const skip = unusable ?? (uri.includes(REDACTED) ? "its URI holds a secret" : undefined);
  if (skip) planner.leaveOut(subject, `the read, as ${skip}`, "unusable");
  const made = planner.case(
    `resources/read ${label(name)}`,
    planner.request("resources/read", { uri }),
    { kind: "success", subject, control: true, invented },
    { ...delivery, skip: skip && `the resource cannot be read, as ${skip}` },
  );
  return { ...made, description: asString(entry.description) };
}

function expansionOf({ uriTemplate }: Template, { options, snapshot }: Planner): Address {
  try {
    const variables = templateVariables(uriTemplate);
    const given = getOwn(options.values?.templates ?? {}, uriTemplate) ?? {};
    // Some servers match a template only when its query variables are all there.
    const samples = textValues(
      variables,
      getOwn(snapshot.completions?.templates ?? {}, uriTemplate),
      given,
    );
    const address = templateAddress(
      uriTemplate,
      samples,
      given,
      options.values?.sources ?? new Map(),
    );
    return {
      ...address,
      invented: variables.some(({ name }) => getOwn(given, name) === undefined),
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { uri: uriTemplate, unusable: `its template is malformed (${error.message})` };
  }
}
