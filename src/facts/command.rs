//! Facts about one command.

use serde_json::Value;

use super::Tool;
use crate::calls::{Learned, Param, Role, Sort, Val, declared, kind_of_verb};
use crate::observe::Observation;
use crate::rules::is_schema;
use crate::words::{Class, Kind, Plain, WORDS, singular};

pub struct CommandFacts<'a> {
    pub tool: &'a Tool,
    pub command: &'a Learned,
}

facts!(CommandFacts as this {
    "name": "Its words, joined by spaces. Empty for a tool without subcommands." => this.command.name(),
    "words": "Its words." => this.command.command.words,
    "role": "`own`, `help`, `version`, `completions`, `skills` or `feedback`." => this.command.profile.role,
    "kind": "`create`, `list`, `read`, `update`, `delete`, `init`, `login`, `context`, `stream`, `server`, `self-update` or `other`." => this.command.profile.kind,
    "description": "What the help says it does." => this.command.command.description,
    "declared": "Its entry in the JSON help." => this.command.command.declared,
    "permission": "The permission or scope that it declares." => declared(&this.command.command, &WORDS.commands.permission_keys),
    "output": "The output that it declares." => this.output(),
    "output_schema": "That declaration, where it is a JSON Schema." => this.output().filter(|output| is_schema(output)),
    "flags": "Every spelling of its flags and of the root's." => this.command.params.iter().flat_map(Param::spellings).collect::<Vec<_>>(),
    "positionals": "The different names of its positional parameters." => this.positionals(),
    "order": "`noun verb` or `verb noun`, where its words show one." => order(&this.command.command.words),
    "works": "It has a working call." => this.command.works(),
    "responds": "Its output is a response, and not a help page, a version or a script." => this.command.profile.responds(),
    "prints_json": "Its working call prints JSON." => this.command.observation().is_some_and(|run| run.payload.is_some()),
    "arguments": "How many values and switches its working call has." => this.command.call.args.len(),
    "mutates": "Its working call changes the tool's files." => this.command.mutates,
    "destructive": "It is declared, named or seen to destroy." => this.command.profile.destructive,
    "streaming": "It prints a stream of values." => this.command.profile.streaming,
    "endless": "It does not return by itself." => this.command.endless,
    "batch": "It acts on many records at once." => this.command.profile.batch || this.own().any(Param::is_json_input),
    "limit": "The maximum that its help declares for a batch." => this.limit(),
    "takes_many": "It has `--json-input`, or an array parameter in its call." => (0..this.command.params.len()).any(|index| this.takes_many(index)),
    "paged": "It takes a page, an offset or a cursor." => this.command.profile.kind != Kind::Create && this.command.params.iter().any(|param| WORDS.parameters.paging.name(&param.name)),
    "exports": "Its job is to print data in a set format." => WORDS.commands.exports.occur_in(&this.command.profile.name),
    "documents": "It prints a description of the tool." => WORDS.commands.documents.name(&this.command.profile.name) && this.command.call.args.is_empty(),
    "reads_stdin": "Its help says that it reads stdin." => this.command.reads_stdin,
    "takes_text": "It has a text or path parameter." => this.own().any(|param| param.sort == Sort::Text || param.is_path()),
    "authenticates": "Its name, a parameter or its answer is about credentials." => this.authenticates(),
    "has_prerequisites": "Its working call comes after other calls." => this.command.world.steps.iter().any(|step| step.stored),
    "follows_a_move": "The last of those moved a record on, or set a context." => this.command.world.before_last_move().is_some(),
    "names_record": "Its working call names an existing record." => this.command.call.args.iter().any(|arg| matches!(arg.value, Val::Record(_))),
    "topics": "The nouns of its name, parameters and description." => this.command.profile.topics,
    "flags_elsewhere": "The words in the flags of the root and of the other commands." => this.tool.flag_names(|other| other.index != this.command.index && other.profile.role == Role::Own),
});

impl CommandFacts<'_> {
    /// The facts that no call of the command can change.
    pub const FROM_HELP: &'static [&'static str] =
        &["name", "words", "role", "description", "declared", "permission", "output", "order"];

    fn own(&self) -> impl Iterator<Item = &Param> + Clone {
        self.command.params.iter().filter(|param| !param.global && !param.is_reserved())
    }

    fn output(&self) -> Option<&Value> {
        declared(&self.command.command, &WORDS.commands.output_keys)
    }

    /// `FILE1` and `FILE2` are one meaning.
    fn positionals(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .own()
            .filter(|param| param.is_positional())
            .map(|param| singular(param.name.as_str().trim_end_matches(|c: char| c.is_ascii_digit())))
            .collect();
        names.dedup();
        names
    }

    fn takes_many(&self, index: usize) -> bool {
        let param = &self.command.params[index];
        param.is_json_input() || param.found.repeated && self.command.call.value(index).is_some()
    }

    fn limit(&self) -> Option<String> {
        let words = &WORDS.commands;
        let is_limit_key = |key: &&String| {
            words.limit_keys.occur_in(&Plain::of_name(key)) && !key.to_lowercase().contains("length")
        };
        let declarations = self
            .own()
            .filter(|param| param.sort != Sort::Integer)
            .filter_map(|param| param.found.declared.as_ref())
            .chain(&self.command.command.declared);
        let nested = declarations.clone().flat_map(|declared| declared.values()).filter_map(Value::as_object);
        let key = declarations.chain(nested).flat_map(|declared| declared.keys()).find(is_limit_key).cloned();
        let flag = self.own().find(|param| {
            param.sort == Sort::Integer && param.found.default.is_some() && is_limit_key(&&param.found.name)
        });
        let mut texts =
            self.own().map(|param| &param.found.description).chain([&self.command.command.description]);
        let states_one = |text: &&String| {
            text.contains(|c: char| c.is_ascii_digit()) && words.limit_phrases.occur_in(&Plain::of(text))
        };
        key.or(flag.map(Param::label)).or_else(|| texts.find(states_one).cloned())
    }

    fn authenticates(&self) -> bool {
        let shows_a_sign = |command: &Learned| {
            let asks = |run: &Observation| {
                run.outcome.waited_for_input
                    && WORDS.parameters.credentials.occur_in(&Plain::of(&run.advice()))
            };
            WORDS.commands.authentication.occur_in(&command.profile.name)
                || command.params.iter().any(Param::is_credential)
                || !command.works()
                    && command.observation().is_some_and(|run| run.class() == Class::Auth || asks(&run))
        };
        // `init` is where a tool that needs credentials tends to ask for them.
        shows_a_sign(self.command)
            || self.command.profile.kind == Kind::Init
                && self.tool.knowledge.commands.iter().any(shows_a_sign)
    }
}

fn order(words: &[String]) -> Option<&'static str> {
    let [first, .., last] = words else { return None };
    // A verb such as `store` or `status` may well be the noun of `store open`.
    let is_verb = |word: &str| kind_of_verb(word).is_some();
    let leads = |word: &str| is_verb(word) && !WORDS.commands.also_nouns.has(word);
    match (leads(first), is_verb(last)) {
        (true, false) => Some("verb noun"),
        (false, true) => Some("noun verb"),
        _ => None,
    }
}
