import { createProgram } from "./program.ts";

function helpFor(...args) {
  let text = "";
  const program = createProgram();
  for (const command of [program, ...program.commands])
    command.configureOutput({ writeOut: (part) => (text += part), getOutHelpWidth: () => 80 });
  expect(() => program.parse(args, { from: "user" })).toThrow("outputHelp");
  return text;
}

test.each(["-h", "site -h", "example.com --only -h"])("crawl %s is one screen of examples", (args) => {
  const lines = helpFor(...args.split(" ")).split("\n");
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(lines.join("\n")).toMatch(/--extract product[\s\S]*crawl --help/);
});

test("every example is a command with flags that it has", () => {
  const examples = helpFor("-h").match(/(?<= {2}crawl ).*/g);
  const ran = [];
  for (const example of examples) {
    const program = createProgram();
    for (const command of program.commands) command.action(() => ran.push(example));
    program.parse(example.split(" "), { from: "user" });
  }
  expect([examples.length > 10, ran]).toEqual([true, examples]);
});

test("--help has every command, and every flag of the default one, with each group once", () => {
  const help = helpFor("--help");
  const { commands } = createProgram();
  const names = [...commands.map((command) => command.name()), ...commands[0].options.map(({ flags }) => flags)];
  expect(names.filter((name) => !help.includes(`\n  ${name} `))).toEqual([]);
  const headings = help.match(/^\S.*:$/gm);
  expect(headings).toEqual([...new Set(headings)]);
});

test("another command's -h lists its own flags", () => {
  expect(helpFor("audit", "-h")).toContain("--fail-on");
});
