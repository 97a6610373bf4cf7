// Error objects and exit 2 with commander.
import { Command, InvalidArgumentError } from "commander";

/**
 * @param {number} status
 * @param {string} code
 * @param {string} message
 * @param {string} suggestion
 */
function fail(status, code, message, suggestion) {
  const error = { error: true, code, message, suggestion };
  console.error(JSON.stringify(error));
  process.exit(status);
}

/** @param {string} text */
function integer(text) {
  if (/^-?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected an integer.");
}

// Set these before .command(), which copies them to each subcommand.
const program = new Command("mytool")
  .description("Greets people")
  .configureOutput({ writeErr: () => {} })
  .exitOverride(({ exitCode, code, message }) => {
    if (exitCode === 0) return; // --help and --version
    const text = code === "commander.help" ? "Name a command" : message;
    fail(2, "USAGE", text, "Run mytool --help");
  });

program
  .command("greet")
  .description("Greet someone")
  .requiredOption("--name <text>", "Who to greet")
  .option("--times <integer>", "How often", integer, 1)
  .action((options) => console.log(JSON.stringify({ result: options })));

program.parseAsync().catch((error) => {
  fail(1, "INTERNAL", String(error), "Report this as a bug");
});
