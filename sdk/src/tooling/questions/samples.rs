//! Values to try for an argument. A validator cannot be asked for one, so likely values are tried on it
//! in turn.

use super::describe::refers_to;
use super::naming::{Address, Names, unused_names};
use super::{text_of, texts_of};
use crate::schema::validate::Validation;
use crate::schema::{Attribute, Kind, Likeness, ObjectSchema, Rule, Shape, Validator};
use crate::tooling::written::{
    Expressions, as_expression, children, from_value, is_within, nested_name,
};
use serde_json::{Map, Value as Json, json};

/// Enough to find two that differ from a default and from the present value.
const VARIANTS: usize = 4;

/// For types that parse, three of each.
const FORMATS: [[&str; 3]; 11] = [
    ["2m", "3m", "4m"],
    [
        "2031-01-01T12:00:00Z",
        "2032-01-01T12:00:00Z",
        "2033-01-01T12:00:00Z",
    ],
    ["2031-01-01", "2032-01-01", "2033-01-01"],
    [
        r#"{"exercise":1}"#,
        r#"{"exercise":2}"#,
        r#"{"exercise":3}"#,
    ],
    ["192.0.2.1", "192.0.2.2", "192.0.2.3"],
    ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"],
    ["2001:db8::1", "2001:db8::2", "2001:db8::3"],
    ["0750", "0700", "0755"],
    ["b25l", "dHdv", "c2l4"],
    ["1.0.1", "1.0.2", "1.0.3"],
    [
        "00000000-0000-4000-8000-000000000001",
        "00000000-0000-4000-8000-000000000002",
        "00000000-0000-4000-8000-000000000003",
    ],
];

/// For formats that an API may demand though the schema does not, by the last word of the name.
const NAMED_FORMATS: [(&[&str], &str); 5] = [
    (&["base64"], "ZXhlMDA{}"),
    (&["email", "emails", "mail"], "exercise{}@example.com"),
    (
        &["url", "urls", "uri", "website", "homepage", "endpoint"],
        "https://example.com/{}",
    ),
    (&["color", "colour"], "00aab{}"),
    (&["host", "hostname", "domain"], "exercise{}.example.com"),
];

/// What the author has said of the arguments, and what the harness has worked out.
pub(super) struct Hints<'a> {
    /// The values to use, by argument.
    given: &'a Json,
    /// Strings that match, by pattern.
    matches: &'a Json,
    skipped: Vec<&'a str>,
    /// The addresses of the example's other objects.
    references: Vec<&'a str>,
    address: Address<'a>,
    /// A name that nothing has.
    unique: &'a str,
}

impl<'a> Hints<'a> {
    pub(super) fn of(resource: &'a ObjectSchema, asked: &'a Json) -> Self {
        Self {
            address: Address {
                resource,
                import_id: text_of(&asked["import_id"]),
                state: &asked["state"],
            },
            unique: text_of(&asked["unique"]),
            given: &asked["given"],
            matches: &asked["matches"],
            skipped: texts_of(&asked["skipped"]),
            references: texts_of(&asked["references"]),
        }
    }

    pub(super) fn is_given(&self, name: &str) -> bool {
        self.given.get(name).is_some()
    }

    pub(super) fn names_another(&self, attribute: &Attribute, name: &str) -> bool {
        !self.is_given(name) && self.address.what_is_named_by(attribute, name) == Names::Another
    }

    pub(super) fn is_skipped(&self, name: &str) -> bool {
        self.skipped.iter().any(|skipped| is_within(name, skipped))
    }

    pub(super) fn refers_to_others(&self, written: &Json) -> bool {
        refers_to(&self.references, written)
    }

    /// Values for the argument `name`, best first, none of which means what `present` does.
    pub(super) fn values(&self, attribute: &Attribute, name: &str, present: &Json) -> Vec<Json> {
        let shape = &attribute.shape;
        let default = attribute
            .default
            .as_ref()
            .map(from_value)
            .unwrap_or_default();
        let present = if present.is_null() { &default } else { present };
        let mut values = match self.given.get(name) {
            Some(given) => children(given).into_iter().cloned().collect(),
            None => match self.address.what_is_named_by(attribute, name) {
                Names::Another => Vec::new(),
                Names::Itself if shape.is_primitive() => {
                    let names = unused_names(text_of(present), self.unique).into_iter();
                    names
                        .map(Json::from)
                        .filter(|it| is_valid(shape, it))
                        .collect()
                }
                _ => self.valid(shape, name, present),
            },
        };
        values.retain(|value| !is_alike(shape, value, present));
        // A value that is not the default shows more.
        values.sort_by_key(|value| is_alike(shape, value, &default));
        values
    }

    fn valid(&self, shape: &Shape, name: &str, present: &Json) -> Vec<Json> {
        let mut distinct: Vec<Json> = Vec::new();
        for value in self.likely(shape, name, present) {
            let is_new = !distinct.iter().any(|it| is_alike(shape, it, &value));
            if is_new && is_valid(shape, &value) {
                distinct.push(value);
            }
        }
        distinct
    }

    fn likely(&self, shape: &Shape, name: &str, present: &Json) -> Vec<Json> {
        match &shape.kind {
            Kind::Bool => vec![true.into(), false.into()],
            Kind::Number => [choices(shape), numbers(shape, present)].concat(),
            Kind::String | Kind::Dynamic => {
                [choices(shape), self.texts(shape, name, present)].concat()
            }
            Kind::List(element) | Kind::Set(element) => self
                .sequences(shape, element, name, present)
                .into_iter()
                .map(Json::from)
                .collect(),
            Kind::Map(element) => {
                let mut sequences = self.sequences(shape, element, name, present);
                if element.as_object().is_none() {
                    // So that the key which stays gets another value.
                    sequences.iter_mut().for_each(|values| values.reverse());
                }
                sequences
                    .into_iter()
                    .map(|values| with_keys(values, present))
                    .collect()
            }
            Kind::Tuple(elements) => {
                let each: Vec<_> = elements
                    .iter()
                    .map(|it| self.valid(it, name, &Json::Null))
                    .collect();
                let tuple = |variant| {
                    each.iter()
                        .map(|values| nth(values, variant))
                        .collect::<Option<Json>>()
                };
                (0..VARIANTS).filter_map(tuple).collect()
            }
            Kind::Object(object) => (0..VARIANTS)
                .filter_map(|variant| self.object(object, name, present, variant))
                .collect(),
        }
    }

    fn texts(&self, shape: &Shape, name: &str, present: &Json) -> Vec<Json> {
        let word = name.rsplit(['.', '_']).next().unwrap_or_default();
        let numbered =
            |form: &str| Vec::from_iter((1..=VARIANTS).map(|n| form.replace("{}", &n.to_string())));
        let (named, others): (Vec<_>, Vec<_>) = NAMED_FORMATS
            .into_iter()
            .partition(|(words, _)| words.contains(&word));
        let mut texts: Vec<_> = named.iter().flat_map(|(_, form)| numbered(form)).collect();
        // A secret of the author's stays out of reports.
        if let Some(present) = present.as_str().filter(|_| !shape.is_secret()) {
            texts.extend(variations(present));
        }
        if shape.is_secret() {
            texts.extend(numbered("Exercise-secret-{}"));
        }
        texts.extend(numbered(&format!("{word}{{}}")));
        texts.extend(FORMATS.concat().into_iter().map(str::to_owned));
        texts.extend(others.iter().flat_map(|(_, form)| numbered(form)));
        for validator in &shape.validators {
            if let Validator::Pattern(pattern, _) = validator {
                texts.extend(
                    texts_of(&self.matches[&**pattern])
                        .into_iter()
                        .map(str::to_owned),
                );
            }
        }
        texts.extend(["a", "b", "c"].map(|letter| letter.repeat(fewest(shape))));
        texts.into_iter().map(Json::from).collect()
    }

    /// A first value has two elements, and not in order, so that an API which sorts them shows. A
    /// change drops one and adds one, so that an update which only adds, or only drops, shows.
    fn sequences(
        &self,
        shape: &Shape,
        element: &Shape,
        name: &str,
        present: &Json,
    ) -> Vec<Vec<Json>> {
        let held: Vec<Json> = children(present).into_iter().cloned().collect();
        let mut fresh = self.valid(element, name, held.last().unwrap_or(&Json::Null));
        fresh.retain(|new| !held.iter().any(|old| is_alike(element, old, new)));
        let first =
            |count: usize| -> Vec<Json> { fresh.iter().cycle().take(count).cloned().collect() };
        let mut sequences = Vec::new();
        if let Some((_, kept)) = held.split_last() {
            for new in &fresh {
                let swapped = [kept, std::slice::from_ref(new)].concat();
                let extended = [&held[..], std::slice::from_ref(new)].concat();
                // Nested arguments are tried on the first element, so that stays if it can.
                sequences.extend(if kept.is_empty() && element.as_object().is_some() {
                    [extended, swapped]
                } else {
                    [swapped, extended]
                });
            }
            sequences.push(kept.to_vec());
        }
        let mut reversed = first(fewest(shape).max(fresh.len().min(2)));
        reversed.reverse();
        sequences.extend([reversed, first(fewest(shape))]);
        sequences.retain(|sequence| !sequence.is_empty());
        sequences
    }

    /// An object with only what it must have. What cannot be made up is copied from its `sibling`.
    fn object(
        &self,
        object: &ObjectSchema,
        outer: &str,
        sibling: &Json,
        variant: usize,
    ) -> Option<Json> {
        let mut arguments = Map::new();
        let has_none_required = !object.attributes.iter().any(Attribute::is_required);
        let tells_apart = |it: &Attribute| {
            it.key || (has_none_required && variant > 0 && is_first_argument(object, it))
        };
        for attribute in object
            .attributes
            .iter()
            .filter(|it| it.is_required() || tells_apart(it))
        {
            let name = nested_name(outer, &attribute.name);
            let known = &sibling[&*attribute.name];
            let is_fixed =
                self.is_skipped(&name) || (self.refers_to_others(known) && !self.is_given(&name));
            let made = (!is_fixed).then(|| nth(&self.values(attribute, &name, known), variant));
            let value = made.flatten().or((!known.is_null()).then(|| known.clone()));
            arguments.insert(attribute.name.to_string(), value?);
        }
        self.satisfy_rules(object, outer, &mut arguments, "", sibling)?;
        Some(arguments.into())
    }

    /// Adds and removes other arguments until the rules allow what has been done to `edited`. One that
    /// has to be added gets its value in `example`, if it has one there.
    pub(super) fn satisfy_rules(
        &self,
        object: &ObjectSchema,
        outer: &str,
        arguments: &mut Map<String, Json>,
        edited: &str,
        example: &Json,
    ) -> Option<()> {
        let mut frozen = vec![edited.to_owned()];
        for rule in object.rules.iter().cycle().take(object.rules.len().pow(2)) {
            let is_set = |name: &str| arguments.contains_key(name);
            let is_free = |name: &&str| !frozen.iter().any(|it| it == name);
            let names: Vec<&str> = rule.names().map(|name| &**name).collect();
            let set: Vec<&str> = names.iter().copied().filter(|it| is_set(it)).collect();
            let mut wanted = match rule {
                Rule::OneOf(..) if rule.is_exclusive() && set.len() > 1 => {
                    let surplus = set.into_iter().find(is_free)?;
                    arguments.remove(surplus);
                    frozen.push(surplus.to_owned());
                    continue;
                }
                Rule::OneOf(..) if rule.demands_one() && set.is_empty() => names,
                Rule::Requires(dependent, _) if set == [&**dependent] => {
                    if !names[1..].iter().any(is_free) && is_free(&names[0]) {
                        arguments.remove(names[0]);
                        frozen.push(names[0].to_owned());
                        continue;
                    }
                    names[1..].to_vec()
                }
                _ => continue,
            };
            wanted.retain(is_free);
            wanted.sort_by_key(|name| example[name].is_null());
            let (name, value) = wanted.into_iter().find_map(|name| {
                Some((
                    name,
                    self.companion(object.get(name)?, outer, &example[name])?,
                ))
            })?;
            arguments.insert(name.to_owned(), value);
            frozen.push(name.to_owned());
        }
        Some(())
    }

    fn companion(&self, attribute: &Attribute, outer: &str, in_example: &Json) -> Option<Json> {
        let name = nested_name(outer, &attribute.name);
        if !in_example.is_null() {
            return Some(in_example.clone());
        }
        let made = (!self.is_skipped(&name)).then(|| self.values(attribute, &name, &Json::Null))?;
        made.into_iter().next()
    }
}

fn is_first_argument(object: &ObjectSchema, attribute: &Attribute) -> bool {
    let mut arguments = object
        .attributes
        .iter()
        .filter(|it| !it.is_read_only() && it.shape.is_primitive());
    arguments
        .next()
        .is_some_and(|first| first.name == attribute.name)
}

fn nth(values: &[Json], variant: usize) -> Option<Json> {
    values.iter().cycle().nth(variant).cloned()
}

pub(super) fn is_alike(shape: &Shape, a: &Json, b: &Json) -> bool {
    let [a, b] = [a, b].map(|it| shape.with_defaults(Expressions::AsText.to_value(shape, it)));
    Likeness::Lenient.holds(shape, &a, &b)
}

fn is_valid(shape: &Shape, written: &Json) -> bool {
    let found = Validation::run(shape, &Expressions::Unknown.to_value(shape, written));
    !found.iter().any(|it| it.is_error())
}

fn fewest(shape: &Shape) -> usize {
    let minimums = shape
        .validators
        .iter()
        .filter_map(|validator| match validator {
            Validator::MinLength(min) => Some(*min),
            _ => None,
        });
    minimums.max().unwrap_or(1).max(1)
}

fn choices(shape: &Shape) -> Vec<Json> {
    let lists = shape
        .validators
        .iter()
        .filter_map(|validator| match validator {
            Validator::OneOf(choices) => Some(choices),
            _ => None,
        });
    lists.flatten().map(from_value).collect()
}

/// Never zero first, which many APIs take for "unset".
fn numbers(shape: &Shape, present: &Json) -> Vec<Json> {
    let bounds = shape
        .validators
        .iter()
        .filter_map(|validator| match validator {
            Validator::Min(bound) | Validator::Max(bound) => Some(bound.to_f64()),
            _ => None,
        });
    let starts = present.as_f64().into_iter().chain([1.0]).chain(bounds);
    let near = starts
        .flat_map(|start| [1.0, 2.0, 3.0, 0.0, -1.0, -2.0, 0.5, -0.5].map(|step| start + step));
    let mut numbers: Vec<f64> = near.chain([10.0, 100.0, 1000.0, 1024.0]).collect();
    numbers.sort_by_key(|number| *number == 0.0);
    let exact = |number: f64| serde_json::from_str(&number.to_string()).ok();
    numbers.into_iter().filter_map(exact).collect()
}

/// Texts in the same format, as far as that can be told. A name keeps its start, by which a sweeper
/// knows it.
fn variations(present: &str) -> Vec<String> {
    let is_numeric = !present.contains(char::is_alphabetic);
    let last_digit = present.chars().last().and_then(|it| it.to_digit(10));
    let vary = |step: u32| match last_digit.filter(|_| is_numeric) {
        Some(digit) => format!("{}{}", &present[..present.len() - 1], (digit + step) % 8),
        None if present.contains('@') => format!("x{step}{present}"),
        None => format!("{present}{}", step + 1),
    };
    (1..=3).map(vary).collect()
}

/// The values of a map. Its first key stays, and its last gives way to a new one.
fn with_keys(values: Vec<Json>, present: &Json) -> Json {
    let held: Vec<&String> = present
        .as_object()
        .filter(|_| as_expression(present).is_none())
        .into_iter()
        .flat_map(Map::keys)
        .collect();
    let kept = held
        .iter()
        .take(held.len().saturating_sub(1).max(1))
        .map(|key| key.to_string());
    let fresh = (1..)
        .map(|n| format!("key{n}"))
        .filter(|key| !held.contains(&key));
    json!(kept.chain(fresh).zip(values).collect::<Map<_, _>>())
}
