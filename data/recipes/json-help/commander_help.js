// JSON help with commander, generated from the commands.
import { Command, InvalidArgumentError, Option } from "commander";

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
});

// Set this before .command(), which copies it to each subcommand.
const program = new Command("mytool").configureHelp({
  formatHelp(cmd) {
    const top = { help: cmd.description(), version: "1.0.0" };
    return `${JSON.stringify({ ...top, ...describe(cmd) })}\n`;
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

program.parse();
