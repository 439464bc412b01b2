//! Values to try for an argument: those of the model's samples that its real validators let pass.

use super::naming::{Address, Names};
use crate::schema::validate::Validation;
use crate::schema::{Attribute, Kind, Likeness, ObjectSchema, Rule, Shape, Validator};
use crate::tooling::written::{Expressions, from_value};
use serde_json::{Map, Value as Json, json};
use tfsdk_model::names::{self, is_within};
use tfsdk_model::questions::Propose;
use tfsdk_model::samples::{self, VARIANTS, unused_names};
use tfsdk_model::written::{as_expression, children, refers_to};

/// What the author has said of the arguments, and what the harness has worked out.
pub(super) struct Hints<'a> {
    asked: &'a Propose,
    address: Address<'a>,
}

impl<'a> Hints<'a> {
    pub(super) fn of(resource: &'a ObjectSchema, asked: &'a Propose) -> Self {
        Self {
            asked,
            address: Address {
                resource,
                import_id: &asked.import_id,
                state: &asked.state,
            },
        }
    }

    pub(super) fn is_given(&self, name: &str) -> bool {
        self.asked.given.contains_key(name)
    }

    pub(super) fn names_another(&self, attribute: &Attribute, name: &str) -> bool {
        !self.is_given(name) && self.address.what_is_named_by(attribute, name) == Names::Another
    }

    pub(super) fn is_skipped(&self, name: &str) -> bool {
        self.asked
            .skipped
            .iter()
            .any(|skipped| is_within(name, skipped))
    }

    pub(super) fn refers_to_others(&self, written: &Json) -> bool {
        refers_to(&self.asked.references, written)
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
        let mut values = match self.asked.given.get(name) {
            Some(given) => given.clone(),
            None => match self.address.what_is_named_by(attribute, name) {
                Names::Another => Vec::new(),
                Names::Itself if shape.is_primitive() => {
                    let names =
                        unused_names(present.as_str().unwrap_or_default(), &self.asked.unique)
                            .into_iter();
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
            Kind::String | Kind::Dynamic => [choices(shape), texts(shape, name, present)].concat(),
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
            let name = names::nested(outer, &attribute.name);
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
        let name = names::nested(outer, &attribute.name);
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

fn texts(shape: &Shape, name: &str, present: &Json) -> Vec<Json> {
    let mut texts = samples::texts(name, present.as_str(), shape.is_secret());
    for validator in &shape.validators {
        if let Validator::Pattern(pattern, _) = validator {
            texts.extend(samples::matches(pattern));
        }
    }
    texts.extend(["a", "b", "c"].map(|letter| letter.repeat(fewest(shape))));
    texts.into_iter().map(Json::from).collect()
}

fn numbers(shape: &Shape, present: &Json) -> Vec<Json> {
    let bounds = shape
        .validators
        .iter()
        .filter_map(|validator| match validator {
            Validator::Min(bound) | Validator::Max(bound) => Some(bound.to_f64()),
            _ => None,
        });
    samples::numbers(present.as_f64(), bounds)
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
