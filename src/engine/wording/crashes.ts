/** How a crash shows in a server's words. Line breaks may be escaped, as within JSON. */

/** Two frames of JavaScript, Java or .NET; or the head of a trace of Python, Go, Rust, Ruby or PHP. */
const STACK_TRACE = new RegExp(
  [
    String
      .raw`(?:\n|\\n)(?:\s|\\t)+at [^\n]{1,300}?:(?:line )?\d+\)?(?:\r|\\r)?(?:\n|\\n)(?:\s|\\t)+at `,
    String.raw`Traceback \(most recent call last\)`,
    String.raw`goroutine \d+ \[running\]`,
    "stack backtrace:",
    String.raw`\.rb:\d+:in `,
    String.raw`#0 \S+\.php\(\d+\)`,
  ].join("|"),
);

/** The errors that a runtime throws at code which did not expect its input. */
const RUNTIME_ERROR = new RegExp(
  String
    .raw`\b(?:(?:Index|Attribute|UnboundLocal|ZeroDivision|Recursion|NoMethod)Error|NullPointerException|NullReferenceException|\w*IndexOutOf\w+)\b|` +
    // A tool that evaluates its argument rightly finds no variable called like our sample.
    "(?:Reference|Name)Error: (?!(?:name ')?example)|" +
    "cannot (?:read|set|destructure) propert|undefined is not an object|is not (?:a function|iterable|subscriptable)|" +
    "object has no attribute|'NoneType' object|unsupported operand type|reference not set to an instance|" +
    "KeyError: '\\w+'|cannot convert undefined or null|not supported between instances|for nil:NilClass|" +
    "ClassCastException|panic: runtime error|" +
    "index out of (?:range|bounds)|nil pointer dereference|call stack size exceeded|panicked at ",
  "i",
);

/** Words of a breakdown that an author may also choose, to refuse what was made up. */
const MAY_BE_BREAKDOWN =
  /\bTraceback\b|\b(?:Type|Key|Reference|Name)Error\b|is not defined|NoneType|has no attribute|\bpanic|\binternal (?:server )?error\W*$|unhandled/i;

/** Whether text holds a stack trace. */
export function hasStackTrace(text: string): boolean {
  return STACK_TRACE.test(text);
}

/** Whether a refusal is the runtime's own complaint, and none that the server's author wrote. */
export function soundsLikeCrash(words: string): boolean {
  return RUNTIME_ERROR.test(words);
}

/** The same for a call whose keys are real, where less is needed to believe it. */
export function mayBeCrash(words: string): boolean {
  return soundsLikeCrash(words) || MAY_BE_BREAKDOWN.test(words);
}
