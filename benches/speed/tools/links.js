// A small Node tool that keeps bookmarks, and meets most of the core rules.
"use strict";
const fs = require("node:fs");
const { parseArgs } = require("node:util");

const STORE = `${process.env.HOME}/.links.json`;
const SWITCHES = ["help", "version", "agent", "human", "quiet", "yes", "dry-run"];
const UNSAFE = /[\x00-\x1f\x7f\ufffd;|`]|&&|\$\(|\.\.\/|sk-[\w-]{20}|ghp_\w{20}|AKIA\w{16}|.{4096}/;

function fail(status, code, message) {
  console.error(JSON.stringify({ error: true, code, message, suggestion: "See links --help" }));
  process.exit(status);
}

const find = (links, name) => links.get(name) ?? fail(20, "NOT_FOUND", "No bookmark has that name");

// Each command's required flags, and what it does.
const COMMANDS = {
  add: [["name", "title"], (links, { name, title }) => {
    if (links.has(name)) fail(30, "ALREADY_EXISTS", "A bookmark has that name");
    return links.set(name, { name, title }).get(name);
  }],
  list: [[], (links) => [...links.values()]],
  show: [["name"], (links, { name }) => find(links, name)],
  search: [["query"], (links, { query }) => [...links.values()].filter(({ title }) => title.includes(query))],
  update: [["name", "title"], (links, { name, title }) => Object.assign(find(links, name), { title })],
  delete: [["name"], (links, { name, yes }) => {
    find(links, name);
    if (!yes) fail(30, "CONFIRMATION_REQUIRED", "Add --yes to delete");
    return { deleted: links.delete(name) };
  }],
};

const entry = (name) => ({
  name,
  description: `${name} bookmarks`,
  destructive: name === "delete",
  parameters: COMMANDS[name][0].map((flag) => ({ name: `--${flag}`, type: "string", required: true, description: `The ${flag}` })),
});

function parse(args, flags) {
  const options = [...SWITCHES.map((name) => [name, { type: "boolean" }]), ...flags.map((name) => [name, { type: "string" }])];
  try {
    return parseArgs({ args, options: Object.fromEntries(options) }).values;
  } catch (error) {
    fail(2, "USAGE", error.message);
  }
}

function answer(args) {
  if (args.some((word) => UNSAFE.test(word))) fail(2, "UNSAFE_VALUE", "An argument is unsafe to keep");
  const at = args.findIndex((word) => !word.startsWith("-"));
  const name = args[at];
  if (at >= 0 && !Object.hasOwn(COMMANDS, name)) fail(2, "UNKNOWN_COMMAND", "Unknown command");
  const [flags, run] = COMMANDS[name] ?? [[]];
  const values = parse(args.filter((_, index) => index !== at), flags);
  if (values.version) return { name: "links", version: "1.0.0" };
  if (values.help) return run ? entry(name) : { name: "links", help: "Keeps bookmarks", commands: Object.keys(COMMANDS).map(entry) };
  if (!run) fail(2, "MISSING_COMMAND", "A command is required");
  for (const flag of flags) if (!values[flag]) fail(2, "MISSING_REQUIRED", `--${flag} is required`);

  const before = fs.existsSync(STORE) ? fs.readFileSync(STORE, "utf8") : "[]";
  const links = new Map(JSON.parse(before));
  const result = run(links, values);
  const after = JSON.stringify([...links]);
  if (after !== before && !values["dry-run"]) fs.writeFileSync(STORE, after);
  return { result };
}

try {
  console.log(JSON.stringify(answer(process.argv.slice(2))));
} catch (error) {
  fail(1, "STORAGE_FAILED", error.message);
}
