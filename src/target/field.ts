import { isLargeInteger } from "../common/exact_json.ts";
import { Failure } from "../common/failure.ts";
import { getOwn, isObject, type Json } from "../common/json.ts";
import { type JsonPath, type Locate, locatorOfJsonc, parseJsonc } from "../system/jsonc.ts";

/** A value in a user's file that knows where it stands, so that an error can say so. */
export class Field {
  constructor(
    readonly value: Json | undefined,
    private readonly locate: Locate,
    readonly at: JsonPath = [],
  ) {}

  /** The file and the line, as `file:line`. */
  get line(): string {
    return this.locate(this.at).replace(/, line (\d+), column \d+$/, ":$1");
  }

  /** Null counts as absent. */
  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Whether the value has named members. */
  get isMap(): boolean {
    return isObject(this.value) && !isLargeInteger(this.value);
  }

  /** Whether the value is an item of a list. */
  get isListItem(): boolean {
    return typeof this.at.at(-1) === "number";
  }

  /** Whether the value says that it is switched off, in either usual way. */
  get switchedOff(): boolean {
    return this.isMap &&
      (this.get("disabled").flag() === true || this.get("enabled").flag() === false);
  }

  /** The member under the first of these spellings that is present. */
  get(key: string, ...otherSpellings: string[]): Field {
    if (this.present && !this.isMap) this.mustBe("an object of names and values");
    const members = [key, ...otherSpellings].map((spelling) =>
      this.child(spelling, isObject(this.value) ? getOwn(this.value, spelling) : undefined)
    );
    return members.find((member) => member.present) ?? members[0]!;
  }

  /** Text, or a number or a boolean as it is written. */
  text(): string | undefined {
    if (!this.present) return undefined;
    if (this.isMap || Array.isArray(this.value)) this.mustBe("text", "Put it in quotes.");
    return typeof this.value === "string" ? this.value : JSON.stringify(this.value);
  }

  /** True or false, quoted or not. */
  flag(): boolean | undefined {
    const text = this.text();
    if (text !== undefined && !/^(?:true|false)$/i.test(text)) this.mustBe("true or false");
    return text === undefined ? undefined : /true/i.test(text);
  }

  /** A whole number from zero up, quoted or not. */
  count(most = Infinity): number | undefined {
    const text = this.text();
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
    return this.mustBe(`a whole number from 0 ${most === Infinity ? "up" : `to ${most}`}`);
  }

  /** The items of a list. */
  items(): Field[] {
    if (!this.present) return [];
    if (!Array.isArray(this.value)) this.mustBe("a list");
    return this.value.map((item, index) => this.child(index, item));
  }

  /** The members of an object. */
  members(): [string, Field][] {
    if (!this.present) return [];
    if (!this.isMap) this.mustBe("an object of names and values");
    return Object.entries(this.value!).map(([key, member]) => [key, this.child(key, member)]);
  }

  /** An object's members, or those rows of a list of `{key, value}` that are switched on. */
  pairs(): [string, Field][] {
    if (!Array.isArray(this.value)) return this.members();
    return this.items().flatMap((row) => {
      const key = row.get("key").text();
      // An editor leaves a blank row behind; one with a value has lost its name.
      if (!key && row.get("value").text()) row.fail('this row has no "key"');
      return key && !row.switchedOff ? [[key, row.get("value")]] : [];
    });
  }

  /** Throws a usage error that starts with the place. The problem must not quote a value. */
  fail(problem: string, hint?: string): never {
    throw new Failure("usage", `${this.locate(this.at)}: ${problem}.`, hint);
  }

  /** Runs a check of this value, and starts its usage error with the place. */
  check<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const problem = error.message[0]!.toLowerCase() + error.message.slice(1);
      throw new Failure(error.kind, `${this.locate(this.at)}: ${problem}`, error.hint);
    }
  }

  private mustBe(what: string, hint?: string): never {
    const key = this.at.findLast((step) => typeof step === "string");
    const member = this.isListItem ? `each item of "${key}"` : `"${key}"`;
    this.fail(`${key === undefined ? "the file" : member} must be ${what}`, hint);
  }

  private child(step: string | number, value: Json | undefined): Field {
    return new Field(value, this.locate, [...this.at, step]);
  }
}

/** The root of a JSON file, which may have comments and trailing commas. */
export async function jsoncField(text: string, path: string): Promise<Field> {
  return new Field(await parseJsonc(text, path), await locatorOfJsonc(text, path));
}
