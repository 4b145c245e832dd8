import { Markup } from "./markup.ts";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --back: #fff; --text: #1b1f24; --faint: #5b636d; --line: #d8dde3; --card: #f6f8fa;
  --accent: #1a5fc8; --error: #c1271d; --warning: #8f5b00; --good: #1a7a3e; }
@media (prefers-color-scheme: dark) { :root { --back: #12161b; --text: #e3e8ee; --faint: #9aa4b0; --line: #313943; --card: #1a2027;
  --accent: #7ab3ff; --error: #ff8a80; --warning: #e8b64c; --good: #62cf8b; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1180px; margin: 1.5rem auto 4rem; padding: 0 1rem;
  background: var(--back); color: var(--text); overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2rem 0 .5rem; font-size: 1.15rem; }
h3 { margin: 0; font-size: 1rem; }
section { scroll-margin-top: .75rem; }
p { margin: .25rem 0 .5rem; }
a, .plain { color: var(--accent); text-decoration: none; }
a:hover, .plain:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; }
.faint, q { color: var(--faint); font-weight: normal; }
.error { --tone: var(--error); } .warning { --tone: var(--warning); } .info { --tone: var(--faint); } .good { --tone: var(--good); }
input, select, button { font: inherit; color: inherit; }
input[type=search], select, .pager button { background: var(--back); border: 1px solid var(--faint); border-radius: 6px; padding: 0 .6rem; height: 2.6rem; }
button, summary { cursor: pointer; }
[aria-disabled=true] { opacity: .4; cursor: default; }
.plain { background: none; border: 0; padding: .15rem 0; text-align: left; }
.totals, .charts, .first { display: grid; gap: .75rem; margin: 1rem 0; }
.totals { grid-template-columns: repeat(auto-fit, minmax(100px, 1fr)); }
.charts, .first { grid-template-columns: repeat(auto-fit, minmax(min(270px, 100%), 1fr)); }
#verdict, .totals div, figure, .first > li, aside, .about { background: var(--card); border: 1px solid var(--line); border-radius: 8px; margin: 0; padding: .6rem .8rem; }
.totals b { display: block; font-size: 1.3rem; white-space: nowrap; color: var(--tone); }
#verdict { margin-top: 1rem; border-left: 4px solid var(--tone); } #verdict b { color: var(--tone); font-size: 1.1rem; } #verdict p { margin: .25rem 0 0; }
aside { margin: 1rem 0; } aside p { margin: 0; }
.first { list-style: none; padding: 0; margin-top: .5rem; }
.first > li { border-top: 3px solid var(--tone); min-width: 0; }
.first h3 { display: flex; justify-content: space-between; align-items: center; min-height: 1.9rem; }
.first b, #groups b { color: var(--tone); }
.ranked { list-style: none; margin: 0; padding: 0; }
.ranked li { display: flex; justify-content: space-between; align-items: center; gap: .75rem; border-top: 1px solid var(--line); white-space: nowrap; }
.path { display: flex; min-width: 0; overflow: hidden; white-space: pre; }
.path span { overflow: hidden; text-overflow: ellipsis; }
.path span + span { flex: none; max-width: 100%; direction: rtl; }
.panes { display: grid; grid-template-columns: 16rem minmax(0, 1fr); gap: 1.5rem; align-items: start; }
.long { min-height: 100vh; }
#groups { position: sticky; top: .5rem; max-height: 96vh; overflow-y: auto; padding: 4px; }
#groups button { display: flex; justify-content: space-between; gap: .5rem; width: 100%; background: none; border: 0; border-radius: 6px; padding: .35rem .6rem; text-align: left; }
#groups b { white-space: nowrap; }
#groups button:hover { background: var(--card); }
#groups button[aria-pressed=true] { background: #3b82f626; }
.controls, .pager { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; }
.controls { margin: .5rem 0; }
.bar { position: sticky; top: 0; background: var(--back); display: flex; justify-content: space-between; align-items: center; gap: .5rem; padding: .25rem 0; }
.bar p { margin: 0; } .pager { flex: none; }
[role=status]:focus, section:focus { outline: none; }
.rows * { scroll-margin-top: 3.5rem; }
.controls label { display: grid; font-size: .9rem; flex: 1 1 9rem; }
.controls label > * { font-size: 16px; min-width: 0; width: 100%; }
.controls label:first-child { flex: 3 1 16rem; }
.rows { list-style: none; margin: 0; padding: 0; }
.about { margin-top: .75rem; }
.row, .change { padding: .5rem .8rem; }
.row + .row, .change + .change, .page + .page { border-top: 1px solid var(--line); }
#rows ul { margin: 0; padding-left: 1.2rem; list-style: none; }
.page { display: flex; gap: 1rem; align-items: baseline; padding: .2rem 0; } .page > * { flex: none; } .page > div { flex: 1; min-width: 0; }
.hit { background: #e8b64c33; }
.field { margin-right: 1rem; }
del { color: var(--error); } ins { color: var(--good); text-decoration: none; font-weight: 600; }
.url { font-weight: 600; }
.tag { color: var(--tone); font-weight: 600; margin-right: .6rem; }
.known { color: var(--faint); font-weight: normal; font-style: italic; }
q { margin-left: .6rem; }
summary { color: var(--faint); padding: .15rem 0; width: fit-content; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .3rem .5rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
tr > :first-child { text-align: left; white-space: normal; min-width: 8rem; padding-left: 0; }
th[scope=row] { font-weight: normal; }
.grid th:first-child { width: 25%; }
.grid th[scope=col]:not(:first-child) { width: 8%; }
.grid td, .grid th[scope=col]:not(:first-child) { text-align: center; }
.grid td { border: 2px solid var(--back); padding: 0; }
.grid td button { color: inherit; width: 100%; padding: .3rem; text-align: center; }
.sums th, .sums td { font-weight: 600; }
.heat1 { background: #3b82f61f; } .heat2 { background: #3b82f63d; } .heat3 { background: #3b82f666; }
.heat4 { background: #3b82f699; } .heat5 { background: #1f62d0; color: #fff; }
figcaption { font-weight: 600; margin-bottom: .5rem; }
.bars { display: grid; grid-template-columns: fit-content(50%) minmax(0, 1fr) auto; gap: .15rem .6rem; align-items: center; }
.axis { display: flex; justify-content: space-between; }
rect { fill: var(--tone, var(--accent)); }
@media (max-width: 800px) {
  h1 { font-size: 1.25rem; }
  .totals { gap: .5rem; } .totals div { padding: .4rem .6rem; } .totals b { font-size: 1.1rem; }
  .panes { display: block; } #groups { display: none; } .row, .change { padding-inline: 0; } .page { gap: .6rem; }
  .grid { font-size: .85rem; } th, td { padding-inline: .3rem; } tr > :first-child { min-width: 6rem; }
  .grid th[scope=col] { white-space: normal; overflow-wrap: normal; }
}
`);
