//! The test on one fact: a value, a list of values, or JSON Schema with comparisons.

use std::sync::OnceLock;

use jsonschema::Validator;
use serde_json::{Map, Value};

use super::pointer::{Lookup, Pointer, brief};
use crate::files::nearest;
use crate::observe::payload;
use crate::stream::clip;

const KEYWORDS: &[&str] = &[
    "type",
    "const",
    "enum",
    "pattern",
    "format",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "items",
    "prefixItems",
    "additionalItems",
    "contains",
    "minContains",
    "maxContains",
    "minItems",
    "maxItems",
    "uniqueItems",
    "properties",
    "patternProperties",
    "additionalProperties",
    "propertyNames",
    "required",
    "dependentRequired",
    "dependentSchemas",
    "minProperties",
    "maxProperties",
    "unevaluatedItems",
    "unevaluatedProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "$ref",
    "$defs",
    "definitions",
    "$schema",
    "$id",
    "$comment",
    "title",
    "description",
    "default",
    "examples",
    "nullable",
    "deprecated",
    "readOnly",
];

/// Whether a value is a JSON Schema, and not a sketch such as `{"id": "string", "type": "string"}`.
pub fn is_schema(value: &Value) -> bool {
    let is_keyword = |key: &String| KEYWORDS.contains(&key.as_str()) || key.starts_with("x-");
    value.as_object().is_some_and(|keywords| {
        keywords.keys().all(is_keyword) || keywords.get("properties").is_some_and(Value::is_object)
    })
}

#[derive(Debug)]
pub enum Test {
    OneOf(Vec<Value>),
    Table {
        schema: Option<Value>,
        compiled: OnceLock<Result<Box<Validator>, String>>,
        comparisons: Vec<(Comparison, Operand)>,
    },
}

/// Each says what it found when it does not hold, if it knows better than the value shows.
type Comparison = fn(&Value, &Value) -> Result<(), Option<String>>;

const COMPARISONS: &[(&str, Comparison)] = &[
    ("same", |value, other| {
        require(value == other).map_err(|_| Some(format!("{}, against {}", brief(value), brief(other))))
    }),
    ("differs", |value, other| {
        require(value != other).map_err(|_| Some(format!("the same again: {}", brief(value))))
    }),
    ("includes", includes),
    ("overlaps", |value, other| require(members(value).iter().any(|member| members(other).contains(member)))),
    ("keeps_types", keeps_types),
    ("keeps_shape", keeps_shape),
    ("same_shape", same_shape),
    ("validates", validates),
];

#[derive(Debug)]
pub enum Operand {
    Fact(Pointer),
    Given(Value),
}

impl Test {
    pub fn parse(value: Value) -> Result<Self, String> {
        let table = match value {
            Value::Object(table) => table,
            Value::Array(values) => return Ok(Self::OneOf(values)),
            value => return Ok(Self::OneOf(vec![value])),
        };
        let (mut schema, mut comparisons) = (Map::new(), Vec::new());
        for (key, value) in table {
            if let Some((_, comparison)) = COMPARISONS.iter().find(|(name, _)| *name == key) {
                let pointer =
                    value.as_str().filter(|text| text.starts_with('/')).map(Pointer::parse).transpose()?;
                comparisons.push((*comparison, pointer.map_or(Operand::Given(value), Operand::Fact)));
            } else if KEYWORDS.contains(&key.as_str()) {
                schema.insert(key, value);
            } else {
                let known = KEYWORDS.iter().chain(COMPARISONS.iter().map(|(name, _)| name));
                let hint = nearest(&key, known).map(|name| format!("; did you mean `{name}`?"));
                return Err(format!(
                    "`{key}` is no JSON Schema keyword and no comparison{}",
                    hint.unwrap_or_default()
                ));
            }
        }
        Ok(Self::Table {
            schema: (!schema.is_empty()).then_some(Value::Object(schema)),
            compiled: OnceLock::new(),
            comparisons,
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = &Pointer> {
        let comparisons = match self {
            Self::Table { comparisons, .. } => comparisons.as_slice(),
            Self::OneOf(_) => &[],
        };
        comparisons.iter().filter_map(|(_, operand)| match operand {
            Operand::Fact(pointer) => Some(pointer),
            Operand::Given(_) => None,
        })
    }

    pub fn compile(&self) -> Result<Option<&Validator>, String> {
        let Self::Table { schema: Some(schema), compiled, .. } = self else { return Ok(None) };
        let compiled =
            compiled.get_or_init(|| validator(schema).map(Box::new).map_err(|cause| cause.to_string()));
        compiled.as_deref().map(Some).map_err(String::clone)
    }

    pub fn check(&self, value: &Value, facts: &dyn Lookup) -> Result<(), Option<String>> {
        let comparisons = match self {
            Self::OneOf(values) => return require(values.contains(value)),
            Self::Table { comparisons, .. } => comparisons,
        };
        // JSON Schema lets `null` pass `pattern` and `minItems`, but an absent fact is no evidence.
        let speaks_of_null =
            |schema: &Value| ["type", "const", "enum", "not"].iter().any(|key| schema.get(key).is_some());
        if let Self::Table { schema: Some(schema), .. } = self {
            require(!value.is_null() || speaks_of_null(schema))?;
            if let Some(validator) =
                self.compile().map_err(Some)?.filter(|validator| !validator.is_valid(value))
            {
                // A fault deep in a list cannot be seen from the start of it.
                let is_list_of_records = value.get(0).is_some_and(Value::is_object);
                return Err(is_list_of_records.then(|| complaint(validator, value)).flatten());
            }
        }
        comparisons.iter().try_for_each(|(compare, operand)| match operand {
            Operand::Fact(pointer) => compare(value, facts.get(pointer)),
            Operand::Given(other) => compare(value, other),
        })
    }
}

/// Patterns run in linear time, and no `$ref` is fetched: a target's schema is not trusted.
fn validator(schema: &Value) -> Result<Validator, jsonschema::ValidationError<'static>> {
    jsonschema::options().with_pattern_options(jsonschema::PatternOptions::regex()).build(schema)
}

fn require(holds: bool) -> Result<(), Option<String>> {
    if holds { Ok(()) } else { Err(None) }
}

fn members(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

/// Some string in the value holds each text of `other`, white space aside.
fn includes(value: &Value, other: &Value) -> Result<(), Option<String>> {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let strings = payload::strings(value);
    let is_held = |wanted: &str| {
        strings.iter().any(|text| text.contains(wanted)) || {
            let wanted = squeeze(wanted);
            strings.iter().any(|text| squeeze(text).contains(&wanted))
        }
    };
    require(!other.is_null())?;
    let missing = members(other).iter().filter_map(payload::typed).find(|wanted| !is_held(wanted));
    missing.map_or(Ok(()), |wanted| Err(Some(format!("\"{}\" is not in it", clip(&squeeze(&wanted), 60)))))
}

/// Both are shapes: maps from a place to its type. The places that they share have the same types.
/// `null` and an empty array fit any type.
fn keeps_types(value: &Value, earlier: &Value) -> Result<(), Option<String>> {
    let (ours, theirs) = value.as_object().zip(earlier.as_object()).ok_or(None)?;
    let retyped = theirs.iter().find_map(|(place, was)| {
        let is = ours.get(place).filter(|is| *is != was && *is != "null" && was != "null")?;
        let name = if place.is_empty() { "the payload" } else { place };
        Some(format!("{name} was of type {}, and is now {}", brief(was), brief(is)))
    });
    retyped.map_or(Ok(()), |difference| Err(Some(difference)))
}

fn keeps_shape(value: &Value, earlier: &Value) -> Result<(), Option<String>> {
    // A new type also takes away the places below it, so it is the better explanation.
    keeps_types(value, earlier)?;
    lacking_place(earlier, value).map_or(Ok(()), |place| Err(Some(format!("{place} is gone"))))
}

fn same_shape(value: &Value, earlier: &Value) -> Result<(), Option<String>> {
    keeps_shape(value, earlier)?;
    lacking_place(value, earlier).map_or(Ok(()), |place| Err(Some(format!("{place} is new"))))
}

/// A place of one shape that the other lacks, and not because a `null` or an empty array stands above it.
fn lacking_place<'a>(has: &'a Value, lacks: &Value) -> Option<&'a String> {
    let is_excused = |place: &str| {
        let mut ancestors = place.rmatch_indices('/').map(|(index, _)| place.split_at(index));
        let nearest = ancestors.find_map(|(above, below)| Some((lacks.get(above)?, below)));
        nearest.is_some_and(|(kind, below)| kind == "null" || below.starts_with("/*"))
    };
    has.as_object()?.keys().find(|place| lacks.get(place).is_none() && !is_excused(place))
}

/// `other` is a JSON Schema. One that does not compile, such as one with a remote `$ref`, says nothing.
fn validates(value: &Value, other: &Value) -> Result<(), Option<String>> {
    let Ok(validator) = validator(other) else { return Ok(()) };
    complaint(&validator, value).map_or(Ok(()), |complaint| Err(Some(complaint)))
}

fn complaint(validator: &Validator, value: &Value) -> Option<String> {
    let error = validator.validate(value).err()?;
    Some(clip(&format!("at \"{}\": {}", error.instance_path(), error.masked()), 160))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{is_schema, same_shape, validates};
    use crate::observe::payload::shape;

    fn differs(one: Value, two: Value) -> Option<String> {
        same_shape(&json!(shape(&one)), &json!(shape(&two))).err().flatten()
    }

    #[test]
    fn null_and_an_empty_array_fit_any_shape() {
        assert_eq!(differs(json!({"a": null, "b": []}), json!({"a": {"x": 1}, "b": [{"y": 1}]})), None);
    }

    #[test]
    fn a_key_or_a_type_makes_two_shapes_differ() {
        assert_eq!(differs(json!([{"a": 1}]), json!([{"a": 1, "b": 2}])).as_deref(), Some("/*/b is gone"));
        assert_eq!(differs(json!({"a": 1, "b": 2}), json!({"a": 1})).as_deref(), Some("/b is new"));
        assert!(differs(json!({"a": 1}), json!({"a": "1"})).unwrap().starts_with("/a was of type"));
    }

    #[test]
    fn of_a_renamed_key_the_old_name_is_told() {
        assert_eq!(differs(json!({"amount": 1}), json!({"qty": 1})).as_deref(), Some("/qty is gone"));
    }

    #[test]
    fn a_map_of_fields_is_no_schema() {
        assert!(is_schema(&json!({"type": "array", "items": {}})));
        assert!(!is_schema(&json!({"id": "string", "type": "string"})));
    }

    #[test]
    fn a_remote_reference_is_not_followed() {
        assert_eq!(validates(&json!(1), &json!({"$ref": "file:///etc/hostname"})), Ok(()));
        assert!(validates(&json!(1), &json!({"type": "string"})).is_err());
    }
}
