/** The style sheet of the HTML report. A class named after a verdict gives an element its colour. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #111418);
  --card: light-dark(#fff, #1a1e24);
  --text: light-dark(#1c2128, #e3e7ec);
  --faint: light-dark(#5c6672, #98a2ae);
  --line: light-dark(#dde1e6, #2e343d);
}
.pass { --tone: light-dark(#17753a, #56c77d); }
.fail { --tone: light-dark(#c4232f, #ff7d7d); }
.warning { --tone: light-dark(#8f6100, #e5b449); }
.skipped { --tone: var(--faint); }
* { box-sizing: border-box; }
body {
  margin: 0 auto; padding: 2rem 1.25rem 4rem; max-width: 72rem;
  background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.15rem; }
h3 { display: flex; gap: 1rem; justify-content: space-between; align-items: baseline; margin: 0; padding: .6rem 1rem; font-size: 1rem; }
a { color: inherit; text-decoration-color: var(--line); text-underline-offset: 3px; }
a:hover { text-decoration-color: inherit; }
code, pre, dd { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; }
small, dt { color: var(--faint); font-weight: normal; }
header { display: flex; gap: .75rem; align-items: center; }
* + header { margin-top: 3rem; }
.badge {
  flex: none; padding: .1rem .7rem; border-radius: 1rem; font-weight: 600;
  background: var(--tone); color: var(--card);
}
.mark { color: var(--tone); font-weight: 700; white-space: nowrap; }
.card { margin: .6rem 0; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.problem { padding: .75rem 1rem; border-color: var(--tone); color: var(--tone); white-space: pre-wrap; }
.tested { padding: .9rem 1rem; }
.tested > b { font-size: 1.35rem; }
.tested p { margin: .5rem 0 0; }
.count {
  flex: none; padding: 0 .6rem; border-radius: 1rem; font-size: .85rem;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 14%, transparent);
}
.bar { display: flex; gap: 2px; height: 8px; margin: .4rem 0; border-radius: 4px; overflow: hidden; }
.bar span { min-width: 4px; background: var(--tone); }
article { padding: .75rem 1rem; border-top: 1px solid var(--line); }
dl { display: grid; grid-template-columns: 5.5rem 1fr; margin: .35rem 0; align-items: baseline; }
dd { margin: 0; white-space: pre-wrap; }
pre {
  margin: .6rem 0 0; padding: .5rem .75rem; border-radius: 6px; background: var(--page);
  white-space: pre-wrap; user-select: all;
}
summary { padding: .5rem 1rem; cursor: pointer; }
.fold { margin-top: 2rem; }
.fold > summary { padding: 0; }
.fold h2 { display: inline; }
summary .mark { margin-left: .5rem; }
ul { margin: 0; padding: .5rem 1rem; list-style: none; }
details ul { border-top: 1px solid var(--line); }
li .mark { display: inline-block; width: 1rem; }
section details { border-top: 1px solid var(--line); }
.scrolls { overflow: auto; max-height: 28rem; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: .3rem 1rem; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
tbody th { min-width: 10rem; font-weight: 500; }
thead th { position: sticky; top: 0; border: 0; background: var(--card); color: var(--faint); font-size: 12px; }
td:last-child { width: 55%; }
.state { color: var(--tone); font-weight: 600; }
.state, .tally { white-space: nowrap; }
.tally .mark { margin-right: .35rem; font-weight: 500; }
`;
