//! What a rule file says about facts: a table of pointers, each with a test.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::pointer::{Lookup, Pointer, brief};
use super::test::Test;

/// Holds when all its clauses do.
#[derive(Debug, Clone, Default, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "Map<String, Value>")]
#[schemars(with = "Map<String, Value>")]
pub struct Condition(Vec<Arc<Clause>>);

#[derive(Debug)]
enum Clause {
    Fact(Pointer, Test),
    Any(Vec<Condition>),
    Not(Condition),
}

/// The clause that did not hold.
pub struct Miss<'a> {
    pub pointer: Option<&'a Pointer>,
    /// What a comparison found.
    difference: Option<String>,
}

type Named = BTreeMap<String, (Map<String, Value>, OnceLock<Result<Condition, String>>)>;

/// The conditions that `is` names, each read when first used.
static NAMED: LazyLock<Named> = LazyLock::new(|| {
    let tables: BTreeMap<String, Map<String, Value>> =
        toml::from_str(include_str!("../../data/conditions.toml")).expect("valid built-in conditions");
    tables.into_iter().map(|(name, table)| (name, (table, OnceLock::new()))).collect()
});

static FINDINGS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/findings.toml")).expect("valid built-in wording")
});

fn named(name: &Value) -> Result<Condition, String> {
    let known = || NAMED.keys().cloned().collect::<Vec<_>>().join(", ");
    let (table, read) = name
        .as_str()
        .and_then(|name| NAMED.get(name))
        .ok_or_else(|| format!("`is` takes one of {}", known()))?;
    read.get_or_init(|| table.clone().try_into()).clone()
}

impl TryFrom<Map<String, Value>> for Condition {
    type Error = String;

    fn try_from(table: Map<String, Value>) -> Result<Self, String> {
        let inner = |value: Value| match value {
            Value::Object(table) => Self::try_from(table),
            other => Err(format!("{other} is no table of pointers")),
        };
        let mut clauses = Vec::new();
        for (key, value) in table {
            match (key.as_str(), value) {
                ("is", Value::Array(names)) => {
                    for name in &names {
                        clauses.extend(named(name)?.0);
                    }
                }
                ("is", name) => clauses.extend(named(&name)?.0),
                ("any", Value::Array(options)) => {
                    clauses.push(Arc::new(Clause::Any(
                        options.into_iter().map(inner).collect::<Result<_, _>>()?,
                    )));
                }
                ("not", value) => clauses.push(Arc::new(Clause::Not(inner(value)?))),
                (_, value) => {
                    clauses.push(Arc::new(Clause::Fact(Pointer::parse(&key)?, Test::parse(value)?)))
                }
            }
        }
        Ok(Self(clauses))
    }
}

impl Condition {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, facts: &dyn Lookup) -> bool {
        self.miss(facts).is_none()
    }

    pub fn miss(&self, facts: &dyn Lookup) -> Option<Miss<'_>> {
        self.0.iter().find_map(|clause| match &**clause {
            Clause::Fact(pointer, test) => test
                .check(facts.get(pointer), facts)
                .err()
                .map(|difference| Miss { pointer: Some(pointer), difference }),
            Clause::Any(options) if options.iter().any(|option| option.holds(facts)) => None,
            Clause::Any(options) => options
                .first()
                .and_then(|first| first.miss(facts))
                .or(Some(Miss { pointer: None, difference: None })),
            Clause::Not(inner) => inner
                .holds(facts)
                .then(|| Miss { pointer: inner.pointers().first().copied(), difference: None }),
        })
    }

    /// The clauses that can be decided before any step is run, and the others.
    pub fn split_before_running(&self) -> (Self, Self) {
        let is_known = |clause: &Arc<Clause>| {
            let mut pointers = Vec::new();
            clause.visit(&mut |pointer, test| pointers.extend(test.operands().chain([pointer])));
            pointers.iter().all(|pointer| pointer.step().is_none())
        };
        let (before, after) = self.0.iter().cloned().partition(is_known);
        (Self(before), Self(after))
    }

    pub fn pointers(&self) -> Vec<&Pointer> {
        let mut pointers = Vec::new();
        self.visit(&mut |pointer, test| pointers.extend([pointer].into_iter().chain(test.operands())));
        pointers
    }

    /// Compiles every schema now, and gives the pointer and the cause of one that is wrong.
    pub fn compile(&self) -> Result<(), (String, String)> {
        let mut result = Ok(());
        self.visit(&mut |pointer, test| {
            if let Err(cause) = test.compile() {
                result = Err((pointer.text.clone(), cause));
            }
        });
        result
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Pointer, &'a Test)) {
        self.0.iter().for_each(|clause| clause.visit(visitor));
    }
}

impl Clause {
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Pointer, &'a Test)) {
        match self {
            Self::Fact(pointer, test) => visitor(pointer, test),
            Self::Any(options) => options.iter().for_each(|option| option.visit(visitor)),
            Self::Not(inner) => inner.visit(visitor),
        }
    }
}

impl Miss<'_> {
    /// What was found instead, for a check that does not word it.
    pub fn describe(&self, facts: &dyn Lookup) -> String {
        let Some(pointer) = self.pointer else { return "the condition does not hold".to_owned() };
        let name = format!("{}{}", pointer.fact, pointer.inside.replace('/', "."));
        let value = facts.get(pointer);
        let text = brief(value);
        let wording = FINDINGS.get(&format!("{name}={text}")).or_else(|| FINDINGS.get(&name));
        match (&self.difference, wording, value) {
            (Some(difference), ..) => difference.clone(),
            (_, Some(wording), _) => wording.replace("{}", &text),
            (.., Value::Null) => format!("{name} is absent"),
            (.., Value::String(_)) => format!("{name} is \"{text}\""),
            _ => format!("{name} is {text}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{Condition, Lookup, Pointer};

    struct Facts(Value);

    impl Lookup for Facts {
        fn get(&self, pointer: &Pointer) -> &Value {
            self.0.pointer(&pointer.text).unwrap_or(&Value::Null)
        }
    }

    fn miss(condition: &str, facts: Value) -> Option<String> {
        let facts = Facts(facts);
        toml::from_str::<Condition>(condition).unwrap().miss(&facts).map(|miss| miss.describe(&facts))
    }

    #[test]
    fn a_value_a_list_and_a_schema_are_all_tests() {
        let run = json!({"exit": 2, "error": {"code": "bad"}});
        assert_eq!(miss("'/exit' = 2", run.clone()), None);
        assert_eq!(miss("'/exit' = [0, 1]", run.clone()).as_deref(), Some("exit 2"));
        assert_eq!(
            miss("'/error/code' = { pattern = '^[A-Z]+$' }", run.clone()).as_deref(),
            Some("error.code is \"bad\"")
        );
        assert_eq!(
            miss("'/error/message' = { type = 'string' }", run).as_deref(),
            Some("error.message is absent")
        );
    }

    #[test]
    fn any_needs_one_and_not_needs_none() {
        assert_eq!(miss("any = [{ '/exit' = 1 }, { '/exit' = 2 }]", json!({"exit": 2})), None);
        assert!(miss("any = [{ '/exit' = 1 }]", json!({"exit": 2})).is_some());
        assert!(miss("any = []", json!({})).is_some());
        assert!(miss("not = { '/exit' = 2 }", json!({"exit": 2})).is_some());
    }

    #[test]
    fn comparisons_read_another_fact_or_a_value() {
        let facts =
            json!({"exit": 1, "again": {"exit": 2}, "payload": {"a": ["x  y\nz"]}, "keys": ["a", "b"]});
        let holds = |condition| miss(condition, facts.clone()).is_none();
        assert!(
            holds("'/exit' = { differs = '/again/exit' }") && !holds("'/exit' = { same = '/again/exit' }")
        );
        assert!(
            holds("'/payload' = { includes = 'x y z' }") && !holds("'/payload' = { includes = ['x', 'q'] }")
        );
        assert!(holds("'/keys' = { overlaps = ['b', 'c'] }") && !holds("'/keys' = { overlaps = 'c' }"));
        assert!(!holds("'/payload' = { includes = '/again/stdout' }"));
    }

    #[test]
    fn a_misspelt_keyword_is_refused() {
        let error = toml::from_str::<Condition>("'/exit' = { minimun = 1 }").unwrap_err();
        assert!(error.message().contains("did you mean `minimum`"), "{error}");
    }
}
