// JSON help with commander, generated from the commands.
import { normalize } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";

const TOP = { version: "1.0.0", rules: [], skills: [] };
const issue = "Run mytool issue create";
/** @type {Record<string, object>} What the parser cannot know. */
const FACTS = {
  greet: {
    destructive: false,
    permission: "read",
    output_schema: { type: "object", required: ["name"] },
  },
  delete: {
    destructive: true,
    permission: "write",
    output_schema: { type: "object", required: ["file"] },
  },
};

/** @param {string} text */
function integer(text) {
  if (/^-?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected an integer.");
}

/** @param {Option | import("commander").Argument} p */
function parameter(p) {
  const flag = p instanceof Option;
  // commander has no types, so the parsing function stands for one.
  let type = p.parseArg === integer ? "integer" : "string";
  if (p.parseArg === normalize) type = "path";
  if (p.variadic) type = "array";
  if (flag && !p.required && !p.optional) type = "boolean";
  return {
    name: flag ? (p.long ?? p.short) : p.name(),
    description: p.description,
    type,
    required: flag ? p.mandatory : p.required,
    enum: p.argChoices,
    default: p.defaultValue,
  };
}

/** @type {(cmd: Command) => object} */
const describe = (cmd) => ({
  name: cmd.name(),
  description: cmd.description(),
  parameters: [...cmd.registeredArguments, ...cmd.options].map(parameter),
  commands: cmd.commands.map(describe),
  ...FACTS[cmd.name()],
});

// Set this before .command(), which copies it to each subcommand.
const program = new Command("mytool").configureHelp({
  formatHelp(cmd) {
    // A tool without subcommands lists itself.
    const listed = cmd.commands.length ? cmd.commands : [cmd];
    const commands = listed.map(describe);
    const top = { ...TOP, help: cmd.description(), commands, issue };
    const page = { ...describe(cmd), ...(cmd.parent ? {} : top) };
    return `${JSON.stringify(page)}\n`;
  },
});

program
  .description("Greets people")
  .command("greet")
  .description("Greet someone")
  .requiredOption("--name <text>", "Who to greet")
  .option("--times <integer>", "How often", integer, 1)
  .addOption(new Option("--tone <tone>").choices(["warm", "dry"]))
  .action((options) => console.log(JSON.stringify({ result: options })));

program
  .command("delete")
  .description("Delete a card")
  .requiredOption("--file <path>", "The card", normalize)
  .option("--yes", "Confirm")
  .action((options) => console.log(JSON.stringify({ result: options })));

program.parse();
