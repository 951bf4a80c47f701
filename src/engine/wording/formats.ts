/** A string format: samples of it, and enough of its grammar to vet other candidates. */
export interface Format {
  samples: string[];
  /** Samples for the end of a range, which must come after its start. */
  later?: string[];
  /** Whatever matches is valid. Not everything that is valid matches. */
  shape: RegExp;
}

/** The hosts and addresses of samples: reserved for examples by RFC 2606, 5737 and 3849, and for fiction. */
export const EXAMPLE = {
  host: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  phone: "+12025550100",
} as const;

const DATE = String.raw`\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|` +
  String.raw`(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?`;
const ZONE = String.raw`(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)`;
const LABEL = String.raw`[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?`;
const URI_TEXT = String.raw`(?:[\w.~!$&'()*+,;=:@/?-]|%[\da-f]{2})*`;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;

function format(shape: string, samples: string[], later?: string[]): Format {
  return { samples, later, shape: new RegExp(`^(?:${shape})$`, "i") };
}

function instants(date: string): string[] {
  return ["Z", ".000Z", "+00:00", ""].map((ending) => `${date}T12:00:00${ending}`);
}

const URL_SAMPLES = [`https://${EXAMPLE.host}/`, `http://${EXAMPLE.host}`, "http://a.test"];
const URI = format(String.raw`[a-z][a-z\d+.-]*:(?=.)${URI_TEXT}(?:#${URI_TEXT})?`, URL_SAMPLES);
const REFERENCE = format(`${URI_TEXT}(?:#${URI_TEXT})?`, [...URL_SAMPLES, "/a"]);
const EMAIL = format(String.raw`[\w+-]+(?:\.[\w+-]+)*@(?:${LABEL}\.)+${LABEL}`, [
  `user@${EXAMPLE.host}`,
  "a@a.test",
]);
const HOSTNAME = format(String.raw`(?=.{1,253}$)${LABEL}(?:\.${LABEL})*`, [EXAMPLE.host, "a.test"]);
const BASE64 = format(String.raw`(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}[a-z\d+/=]=)?`, [
  "ZXhhbXBsZQ==",
  "YWJj",
]);

const IPV4 = format(String.raw`(?:${OCTET}\.){3}${OCTET}`, [EXAMPLE.ipv4, "192.0.2.2"]);
const IPV6 = format(String.raw`2001:db8::[\da-f]{1,4}`, [EXAMPLE.ipv6, "2001:db8::2"]);
const IPV4_NETWORK = format(String.raw`(?:${OCTET}\.){3}0/24`, ["192.0.2.0/24", "198.51.100.0/24"]);
const IPV6_NETWORK = format("2001:db8::/(?:32|48|64)", ["2001:db8::/32", "2001:db8::/48"]);

function uuidOfVersion(version: number): Format {
  const shape = String.raw`[\da-f]{8}-[\da-f]{4}-${version}[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}`;
  return format(shape, [`00000000-0000-${version}000-8000-000000000001`]);
}

/** The formats that validators commonly assert, by name. */
export const FORMATS = {
  "date": format(DATE, ["2025-01-15"], ["2025-01-16"]),
  "date-time": format(`${DATE}T${TIME}${ZONE}`, instants("2025-01-15"), instants("2025-01-16")),
  "iso-date-time": format(`${DATE}T${TIME}${ZONE}?`, instants("2025-01-15")),
  "time": format(TIME + ZONE, ["12:00:00Z", "12:00:00+00:00", "12:00:00"], ["13:00:00Z"]),
  "iso-time": format(`${TIME}${ZONE}?`, ["12:00:00Z", "12:00:00"]),
  "duration": format(String.raw`P\d+[YMWD]|P(?:\d+D)?T(?=\d)(?:\d+H)?(?:\d+M)?(?:\d+S)?`, [
    "PT1S",
    "P1D",
  ]),
  "email": EMAIL,
  "idn-email": EMAIL,
  "hostname": HOSTNAME,
  "idn-hostname": HOSTNAME,
  "ipv4": IPV4,
  "ipv6": IPV6,
  "uri": URI,
  "iri": URI,
  "url": format(String.raw`https?://(?:[a-z\d]+\.)+[a-z]{2,}(?:/${URI_TEXT})?`, URL_SAMPLES),
  "uri-reference": REFERENCE,
  "iri-reference": REFERENCE,
  "uri-template": format(String.raw`(?:[\w.~:/?&=-]|\{[+#./;?&]?\w+\})*`, URL_SAMPLES),
  "uuid": format(String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`, [
    "00000000-0000-4000-8000-000000000001",
  ]),
  "json-pointer": format("(?:/(?:[^~/]|~[01])*)*", ["/example", "/a"]),
  "json-pointer-uri-fragment": format(String.raw`#(?:/\w*)*`, ["#/example", "#/a"]),
  "relative-json-pointer": format(String.raw`\d(?:#|(?:/\w*)*)`, ["0/example", "0"]),
  "regex": format(String.raw`\^?(?:[\w .-][*+]?)*\$?`, ["example", "a"]),
  "byte": BASE64,
  "base64": BASE64,
  // Pydantic and zod assert these, and publish no pattern beside them.
  "uuid1": uuidOfVersion(1),
  "uuid3": uuidOfVersion(3),
  "uuid4": uuidOfVersion(4),
  "uuid5": uuidOfVersion(5),
  "uuid6": uuidOfVersion(6),
  "uuid7": uuidOfVersion(7),
  "uuid8": uuidOfVersion(8),
  "name-email": EMAIL,
  "ipvanyaddress": IPV4,
  "ipv4interface": IPV4_NETWORK,
  "ipv4network": IPV4_NETWORK,
  "ipv6interface": IPV6_NETWORK,
  "ipv6network": IPV6_NETWORK,
  "ipvanyinterface": IPV4_NETWORK,
  "ipvanynetwork": IPV4_NETWORK,
  "jwt": format(String.raw`ey[\w-]+\.[\w-]+\.[\w-]+`, [
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.e30.ZXhhbXBsZQ",
  ]),
} satisfies Record<string, Format>;
