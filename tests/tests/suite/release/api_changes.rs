//! Which differences between two listings of an API would break its users.

use std::collections::BTreeSet;
use std::fmt;

/// An item whose users may have to name every one of these members: a trait with its required
/// items, an exhaustive enum with its variants, or a struct that they can build, with its fields.
pub(super) struct Closed<'a> {
    pub(super) item: &'a str,
    pub(super) members: BTreeSet<&'a str>,
}

impl<'a> Closed<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (item, members) = line.strip_prefix("closed ")?.split_once(" =")?;
        let members = members.split_whitespace().collect();
        Some(Self { item, members })
    }
}

impl fmt::Display for Closed<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "closed {} =", self.item)?;
        for member in &self.members {
            write!(out, " {member}")?;
        }
        Ok(())
    }
}

pub(super) fn breaks(released: &str, current: &str) -> Vec<String> {
    let current: BTreeSet<_> = current.lines().collect();
    released
        .lines()
        .filter(|line| !current.contains(line))
        .filter_map(|line| match Closed::parse(line) {
            Some(closed) => new_demands(&closed, &current),
            None => Some(format!("gone or changed: {line}")),
        })
        .collect()
}

/// Fewer members are no break here: one that was removed has a line of its own.
fn new_demands(released: &Closed<'_>, current: &BTreeSet<&str>) -> Option<String> {
    let item = released.item;
    let mut closed = current.iter().filter_map(|line| Closed::parse(line));
    let Some(now) = closed.find(|it| it.item == item) else {
        return Some(format!("gone or no longer exhaustive: {item}"));
    };
    let added: Vec<_> = now.members.difference(&released.members).copied().collect();
    (!added.is_empty()).then(|| format!("{item} now also demands: {}", added.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::super::{api_listing, release_file};
    use crate::succeed;
    use std::process::Command;

    fn listing(source: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("it.rs"), source).unwrap();
        succeed(
            Command::new(release_file("rustdoc"))
                .current_dir(&folder)
                .args(["it.rs", "--edition=2024"])
                .args(["-Zunstable-options", "--output-format=json"]),
        );
        api_listing::list(&folder.path().join("doc/it.json"))
    }

    fn breaks(released: &str, current: &str) -> Vec<String> {
        super::breaks(&listing(released), &listing(current))
    }

    #[test]
    fn rearranging_is_no_break() {
        let released = "
            mod old { pub struct A(u8, u8); pub trait Sealed {} }
            pub use old::A;
            pub mod values { pub struct Value; }
            impl A {
                pub fn one(&self, name: values::Value) {}
                pub fn two(self, it: impl old::Sealed) {}
            }";
        let current = "
            mod new { pub mod inner { pub struct A { a: u8 } pub trait Sealed {} } }
            pub use new::inner::A;
            pub mod values { pub struct Value; }
            pub use values::Value;
            impl A { pub fn two(mut self, it: impl new::inner::Sealed) {} }
            mod more { impl crate::A { pub fn one(&self, renamed: crate::Value) {} } }";
        assert_eq!(breaks(released, current), [""; 0]);
    }

    #[test]
    fn adding_is_no_break() {
        let released = "
            pub trait T { fn a(&self); }
            #[non_exhaustive] pub enum E { A }
            pub struct S(*const u8);";
        let current = "
            pub trait T { fn a(&self) {} fn b(&self) {} }
            #[non_exhaustive] pub enum E { A, B }
            #[derive(Debug)] pub struct S(u8);
            pub trait New { fn required(&self); }";
        assert_eq!(breaks(released, current), [""; 0]);
    }

    #[test]
    fn removing_or_changing_is_a_break() {
        let released = "
            pub fn gone() {}
            pub fn retyped(it: u8) {}
            pub mod a { pub fn moved() {} }
            pub struct Bounded<T>(T);
            impl<T> Bounded<T> { pub fn get(&self) {} }
            pub struct Shared(u8);";
        let current = "
            pub fn retyped(it: u16) {}
            pub mod a {}
            pub fn moved() {}
            pub struct Bounded<T>(T);
            impl<T: Clone> Bounded<T> { pub fn get(&self) {} }
            pub struct Shared(std::sync::mpsc::Receiver<u8>);";
        let expected = [
            "impl core::Sync for it::Shared",
            "impl<T> it::Bounded<T> { pub fn it::Bounded<T>::get(&self) }",
            "pub fn it::a::moved()",
            "pub fn it::gone()",
            "pub fn it::retyped(u8)",
        ];
        assert_eq!(
            breaks(released, current),
            expected.map(|line| format!("gone or changed: {line}"))
        );
    }

    #[test]
    fn demanding_more_is_a_break() {
        let released = "
            pub enum Enum { A }
            pub struct Hiding { pub a: u8 }
            pub struct Struct { pub a: u8 }
            pub trait Trait { fn a(&self) {} }
            pub enum Variant { A { a: u8 } }";
        let current = "
            pub enum Enum { A, B }
            pub struct Hiding { pub a: u8, b: u8 }
            pub struct Struct { pub a: u8, pub b: u8 }
            pub trait Trait { fn a(&self); type B; }
            pub enum Variant { A { a: u8, b: u8 } }";
        assert_eq!(
            breaks(released, current),
            [
                "it::Enum now also demands: B",
                "gone or no longer exhaustive: it::Hiding",
                "it::Struct now also demands: b",
                "it::Trait now also demands: B, a",
                "it::Variant::A now also demands: b",
            ]
        );
    }
}
