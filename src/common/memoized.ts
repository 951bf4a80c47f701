/** Far more than the distinct names of a large server. A long run's answers could hold any number. */
const MOST_KEPT = 20_000;
const LONGEST_KEPT = 200;

/** A pure function of a name that works out each answer once. Its callers must not change one. */
export function memoized<T>(compute: (name: string) => T): (name: string) => T {
  const answers = new Map<string, T>();
  return (name) => {
    const known = answers.get(name);
    if (known !== undefined || answers.has(name)) return known as T;
    const answer = compute(name);
    if (answers.size === MOST_KEPT) answers.clear();
    if (name.length <= LONGEST_KEPT) answers.set(name, answer);
    return answer;
  };
}
