import type { ValidateOutput } from "../../engine/model/facts.ts";
import { asObject, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { clip, show } from "../../common/text.ts";
import { Allowance } from "../../common/allowance.ts";

interface AjvError {
  keyword: string;
  dataPath: string;
  message?: string;
  params: JsonObject;
}

type Compiled = ((value: Json) => boolean) & { errors?: AjvError[] | null };

/** The part of Ajv 6 that is used: what `require("ajv")` gives in Postman's sandbox. */
export type AjvClass = new (options: JsonObject) => {
  addKeyword(name: string, definition: object): unknown;
  compile(schema: Json): Compiled;
};

/** Judges values with the sandbox's own Ajv. Schemas must come from `lowerToDraft7`. */
export function sandboxValidator(Ajv: AjvClass): ValidateOutput {
  const compiled = new Map<string, Compiled>();
  let allowance = new Allowance(null);
  let ajv: InstanceType<AjvClass> | undefined;

  return (schema, value) => {
    const text = JSON.stringify(schema);
    ajv ??= createAjv(Ajv, () => allowance.spend());
    const validate = compiled.get(text) ?? ajv.compile(withCountedReferences(schema));
    compiled.set(text, validate);
    allowance = new Allowance(value);
    return validate(value) ? undefined : describe(validate.errors ?? []);
  };
}

function createAjv(Ajv: AjvClass, countStep: () => void): InstanceType<AjvClass> {
  const ajv = new Ajv({
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    jsonPointers: true,
    logger: false,
    // Makes Ajv round a quotient instead of parsing its text, which fails from 1e21 on.
    multipleOfPrecision: 20,
  });
  ajv.addKeyword("counted", { errors: false, validate: () => (countStep(), true) });
  ajv.addKeyword("unicodePattern", {
    type: "string",
    errors: false,
    compile(source: string): (text: string) => boolean {
      const pattern = new RegExp(source, "u");
      return (text) => pattern.test(text);
    },
  });
  ajv.addKeyword("decimalMultipleOf", { type: "number", errors: false, validate: divides });
  return ajv;
}

/** Every reference of a lowered schema leads into `definitions`, so steps are counted there. */
function withCountedReferences(schema: Json): Json {
  if (!isObject(schema)) return schema;
  const definitions = Object.entries(asObject(schema.definitions))
    .map(([name, definition]) => [name, { allOf: [{ counted: true }, definition] }]);
  return { ...schema, definitions: Object.fromEntries(definitions) };
}

/** Division in decimal, as the numbers were written. */
function divides(divisor: number, value: number): boolean {
  if (!Number.isFinite(value)) return false;
  const [top, bottom] = [decimal(value), decimal(divisor)];
  const least = Math.min(top.exponent, bottom.exponent);
  const scaled = ({ digits, exponent }: typeof top): bigint =>
    BigInt(digits + "0".repeat(exponent - least));
  return scaled(top) % scaled(bottom) === BigInt(0);
}

function decimal(value: number): { digits: string; exponent: number } {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  return { digits, exponent: Number(exponent) - digits.length + 1 };
}

const OWN_MESSAGES: Record<string, string> = {
  "unicodePattern": "should match its pattern",
  "decimalMultipleOf": "should be a multiple of its step",
  "false schema": "is not allowed",
};

/** The deepest error says most: the others are the unions and conditions around it. */
function describe(errors: AjvError[]): string {
  const depth = (error: AjvError): number => error.dataPath.split("/").length;
  const { keyword, dataPath, message, params } = errors.reduce((best, error) =>
    depth(error) > depth(best) ||
      depth(error) === depth(best) && /^(any|one)Of$/.test(error.keyword)
      ? error
      : best
  );
  const detail = params.additionalProperty ?? params.allowedValues;
  const rule = (OWN_MESSAGES[keyword] ?? message) +
    (detail === undefined ? "" : `: ${show(detail)}`);
  return clip(`${dataPath || "the value"} ${rule}`, 400);
}
