use super::{FieldType, Set, Traits};
use crate::schema::Shape;
use crate::value::{Step, Value, ValueError};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

fn elements<T: FieldType, C: FromIterator<T>>(
    value: Value,
    step: fn(usize) -> Step,
) -> Result<C, ValueError> {
    let (Value::List(items) | Value::Set(items)) = value else {
        return Err(ValueError::expected("a list or set", &value));
    };
    let items = items.into_iter().enumerate();
    items
        .map(|(index, item)| T::from_value(item).map_err(|error| error.within(step(index))))
        .collect()
}

fn values<'a, T: FieldType + 'a>(
    items: impl Iterator<Item = &'a T>,
    step: fn(usize) -> Step,
) -> Result<Vec<Value>, ValueError> {
    items
        .enumerate()
        .map(|(index, item)| item.to_value().map_err(|error| error.within(step(index))))
        .collect()
}

macro_rules! sequences {
    ($([$($generics:tt)*] $collection:ty => $shape:path, $variant:path, $step:expr;)*) => {$(
        impl<$($generics)*> FieldType for $collection {
            type Inner = Self;
            const TRAITS: Traits = Traits::NOT_TEXT;

            fn shape() -> Shape {
                $shape(T::shape())
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                elements::<T, Self>(value, $step)
            }

            fn to_value(&self) -> Result<Value, ValueError> {
                values(self.iter(), $step).map($variant)
            }
        }
    )*};
}
sequences! {
    [T: FieldType] Vec<T> => Shape::list, Value::List, Step::Index;
    [T: FieldType] Set<T> => Shape::set, Value::Set, |_| Step::Member;
    [T: FieldType + Ord] BTreeSet<T> => Shape::set, Value::Set, |_| Step::Member;
    [T: FieldType + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> => Shape::set, Value::Set, |_| Step::Member;
}

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty;)*) => {$(
        impl<$($generics)*> FieldType for $map {
            type Inner = Self;
            const TRAITS: Traits = Traits::NOT_TEXT;

            fn shape() -> Shape {
                Shape::map(T::shape())
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                let Value::Map(entries) = value else { return Err(ValueError::expected("a map", &value)) };
                entries.into_iter().filter_map(entry).collect()
            }

            fn to_value(&self) -> Result<Value, ValueError> {
                self.iter().map(|(key, item)| keyed(key.clone(), item.to_value())).collect::<Result<_, _>>().map(Value::Map)
            }
        }
    )*};
}
maps! {
    [T: FieldType] BTreeMap<String, T>;
    [T: FieldType, S: BuildHasher + Default] HashMap<String, T, S>;
}

/// A null entry that `T` cannot hold is no entry. Only an `sdkv2` resource lets users write one.
fn entry<T: FieldType>((key, item): (String, Value)) -> Option<Result<(String, T), ValueError>> {
    let is_null = item.is_null();
    match T::from_value(item) {
        Err(_) if is_null => None,
        decoded => Some(keyed(key, decoded)),
    }
}

fn keyed<T>(key: String, item: Result<T, ValueError>) -> Result<(String, T), ValueError> {
    match item {
        Ok(item) => Ok((key, item)),
        Err(error) => Err(error.within(Step::Key(key))),
    }
}

macro_rules! tuples {
    ($(($($element:ident $index:tt)*))*) => {$(
        impl<$($element: FieldType),*> FieldType for ($($element,)*) {
            type Inner = Self;
            const TRAITS: Traits = Traits::NOT_TEXT;

            fn shape() -> Shape {
                Shape::tuple(vec![$($element::shape()),*])
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                let Value::List(items) = value else { return Err(ValueError::expected("a tuple", &value)) };
                let mut items = items.into_iter();
                Ok(($(
                    $element::from_value(items.next().unwrap_or_default())
                        .map_err(|error| error.within(Step::Index($index)))?,
                )*))
            }

            fn to_value(&self) -> Result<Value, ValueError> {
                Ok(Value::List(vec![$(self.$index.to_value().map_err(|error| error.within(Step::Index($index)))?),*]))
            }
        }
    )*};
}
tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
}
