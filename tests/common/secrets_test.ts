import assert from "node:assert/strict";
import { Secrets } from "../../src/common/secrets.ts";
import { judgeLeftAlone } from "../../src/engine/checks/leftovers.ts";
import { shownCall } from "../../src/engine/wording/shown_call.ts";
import { fc } from "../support/fast_check.ts";

function knowing(values: Record<string, string>) {
  const secrets = new Secrets();
  for (const [name, value] of Object.entries(values)) secrets.add(value, name);
  return secrets;
}

Deno.test("a secret is hidden bare, after its scheme, in JSON and in a URL", () => {
  const secrets = knowing({ Authorization: "Bearer abc123", password: 'p"ss word' });
  assert.equal(
    secrets.redact('Bearer abc123, abc123, "p\\"ss word", ?p=p%22ss%20word'),
    '[redacted], [redacted], "[redacted]", ?p=[redacted]',
  );
});

Deno.test("a contract loses credentials, but not the plain words of a header or an argument", () => {
  const secrets = knowing({
    "X-Stage": "production",
    "X-Api-Key": "opensesame",
    root: "/srv/data-2024",
  });
  const contract = { enum: ["production"], uri: "file:///srv/data-2024/a", note: "key opensesame" };
  assert.deepEqual(secrets.redactData(contract), { ...contract, note: "key [redacted]" });
  assert.equal(secrets.redact("in production"), "in [redacted]");
});

Deno.test("a value too short to be a secret garbles no message", () => {
  assert.equal(knowing({ DEBUG: "1", "X-Auth": "true" }).redact("1 is true"), "1 is true");
});

Deno.test("a harmless value never alters a name, an enum, a default or a URI", () => {
  const values = {
    "X-Tenant": "acme-corp-2024",
    "X-Author": "lovelace",
    AUTH_MODE: "anonymous",
    SORT_KEY: "created_at",
    PWD: "/home/ada",
    DB_PASSWORD: "postgres",
  };
  const tools = Object.values(values).map((value) => ({
    name: value,
    uri: `${value}://${value}/a`,
    properties: { [value]: { enum: [value], default: value } },
  }));
  assert.deepEqual(knowing(values).redactData(tools), tools);
});

Deno.test("the surer a credential, the more of a contract it is hidden in", () => {
  const hiddenIn = (name: string, value: string) => {
    const entry = { description: value, default: value, uri: `a://${value}/`, name: `?a=${value}` };
    const hidden = Object.entries(knowing({ [name]: value }).redactData(entry));
    return hidden.filter(([, text]) => !text.includes(value)).map(([key]) => key).join();
  };
  assert.equal(hiddenIn("X-Tenant", "acme-corp-2024"), "");
  assert.equal(hiddenIn("X-Custom", "9f8e7d6c5b4a3"), "description,default");
  assert.equal(hiddenIn("PGPASSWORD", "abc"), "description,name");
  assert.equal(hiddenIn("apiKey", "9f8e7d"), "description,default,uri,name");
});

Deno.test("any value that only a description quotes is hidden, whatever its characters", () => {
  const secrets = knowing({ "X-Team": "swordfish", "X-Note": 'a"b\\c é' });
  assert.deepEqual(
    secrets.redactData({ description: 'swordfish and a"b\\c é' }),
    { description: "[redacted] and [redacted]" },
  );
});

Deno.test("a plain word is hidden only where it stands alone", () => {
  assert.equal(
    knowing({ mode: "report" }).redact("report.xml, out/report, reports, a\\nreport, report."),
    "report.xml, out/report, reports, a\\n[redacted], [redacted].",
  );
});

Deno.test("a credential within a larger value is hidden on its own", () => {
  const secrets = knowing({
    Cookie: "theme=dark; sid=9f8e7d6c5b4a3",
    HEADERS: '{"Authorization": "Bearer abc123"}',
    DSN: "Host=db;Password=p4ss",
  });
  assert.equal(
    secrets.redact("dark 9f8e7d6c5b4a3 abc123 p4ss"),
    "dark [redacted] [redacted] [redacted]",
  );
});

Deno.test("text that we show anyway hides nothing but a credential", () => {
  const secrets = knowing({ "X-Tenant": "acme-2024", token: "abc123" });
  secrets.allow("acme-2024.abc123.json");
  assert.equal(secrets.redact("acme-2024.abc123.json"), "acme-2024.[redacted].json");
});

Deno.test("a secret is hidden whichever of its signs an encoder escapes", () => {
  const secrets = knowing({ API_KEY: "wJalr/K7+bPx&C'Y9z=" });
  for (
    const text of [
      String.raw`wJalr\/K7+bPx&C'Y9z=`,
      String.raw`wJalr/K7\u002BbPx\u0026C\u0027Y9z=`,
      String.raw`wJalr/K7+bPx\u0026C'Y9z=`,
      String.raw`wJalr/K7\u002bbPx&C'Y9z=`,
      String.raw`wJalr/K7+bPx\u0026C\u0027Y9z\u003d`,
      String.raw`wJalr/K7+bPx&C\'Y9z=`,
    ]
  ) {
    assert.equal(secrets.redact(`key ${text}`), "key [redacted]");
    assert.equal(secrets.redact(JSON.stringify(text)), '"[redacted]"');
    assert.deepEqual(secrets.redactData({ description: text }), { description: "[redacted]" });
  }
});

Deno.test("any mix of escapes in a secret is hidden, and the text around it stays", () => {
  const sign = fc.tuple(fc.constantFrom(..."/+&='\"é-"), fc.integer({ min: 0, max: 2 }));
  fc.assert(
    fc.property(fc.array(sign, { minLength: 1, maxLength: 3000 }), (signs) => {
      const code = (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0").toUpperCase()}`;
      const value = `Kx7q9Z${signs.map(([it]) => `${it}A`).join("")}`;
      const spelt = `Kx7q9Z${
        signs.map(([it, way]) => `${[it, `\\${it}`, code(it)][way]}A`).join("")
      }`;
      assert.equal(
        knowing({ token: value }).redact(`a\\n\\u0041 ${spelt}\\" ${spelt}`),
        'a\\n\\u0041 [redacted]\\" [redacted]',
      );
    }),
    { seed: 1 },
  );
});

Deno.test("a call or a record's name is never cut within a secret, wherever that stands", () => {
  const token = "ZZ9f8e7d6c5b4a39281706f5e4";
  const secrets = knowing({ token });
  for (let length = 0; length < 200; length++) {
    const before = "a".repeat(length);
    const record = { names: [`${before} ${token} b`], kind: { noun: "note" } };
    const texts = [
      shownCall({ name: "get", args: { before, token, after: "b" } }),
      judgeLeftAlone([record], "ours")[0].actual,
    ];
    for (const text of texts) assert.doesNotMatch(secrets.redact(text), /ZZ/);
  }
});
