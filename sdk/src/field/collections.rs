use super::{FieldType, Set, Traits};
use crate::schema::Shape;
use crate::value::{Step, Value, ValueError};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

/// This is compiled for each type of element, so it uses no iterator of that type.
fn elements<T: FieldType>(value: Value, step: fn(usize) -> Step) -> Result<Vec<T>, ValueError> {
    let mut decoded = Vec::new();
    let outcome = for_each_element(value, step, &mut |item| match T::from_value(item) {
        Ok(item) => {
            decoded.push(item);
            Ok(())
        }
        Err(error) => Err(error),
    });
    match outcome {
        Ok(()) => Ok(decoded),
        Err(error) => Err(error),
    }
}

fn for_each_element(
    value: Value,
    step: fn(usize) -> Step,
    visit: &mut dyn FnMut(Value) -> Result<(), ValueError>,
) -> Result<(), ValueError> {
    let (Value::List(items) | Value::Set(items)) = value else {
        return Err(ValueError::expected("a list or set", &value));
    };
    let mut items = items.into_iter().enumerate();
    items.try_for_each(|(index, item)| visit(item).map_err(|error| error.within(step(index))))
}

fn values(
    count: usize,
    step: fn(usize) -> Step,
    encode: &dyn Fn(usize) -> Result<Value, ValueError>,
) -> Result<Vec<Value>, ValueError> {
    (0..count)
        .map(|index| encode(index).map_err(|error| error.within(step(index))))
        .collect()
}

fn member(_: usize) -> Step {
    Step::Member
}

impl<T: FieldType> FieldType for Vec<T> {
    type Inner = Self;
    const TRAITS: Traits = Traits::NOT_TEXT;

    fn shape() -> Shape {
        Shape::list(T::shape())
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        elements(value, Step::Index)
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        let items = self.as_slice();
        values(items.len(), Step::Index, &|index| items[index].to_value()).map(Value::List)
    }
}

impl<T: FieldType> FieldType for Set<T> {
    type Inner = Self;
    const TRAITS: Traits = Traits::NOT_TEXT;

    fn shape() -> Shape {
        Shape::set(T::shape())
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match elements(value, member) {
            Ok(items) => Ok(Self::from(items)),
            Err(error) => Err(error),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        let items: &[T] = self;
        values(items.len(), member, &|index| items[index].to_value()).map(Value::Set)
    }
}

macro_rules! sets {
    ($([$($generics:tt)*] $set:ty;)*) => {$(
        impl<$($generics)*> FieldType for $set {
            type Inner = Self;
            const TRAITS: Traits = Traits::NOT_TEXT;

            fn shape() -> Shape {
                Shape::set(T::shape()).merged_by(|value| Self::from_value(value.clone())?.to_value())
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                elements(value, member).map(Self::from_iter)
            }

            fn to_value(&self) -> Result<Value, ValueError> {
                let items = Vec::from_iter(self);
                values(items.len(), member, &|index| items[index].to_value()).map(Value::Set)
            }
        }
    )*};
}
sets! {
    [T: FieldType + Ord] BTreeSet<T>;
    [T: FieldType + Eq + Hash, S: BuildHasher + Default] HashSet<T, S>;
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
