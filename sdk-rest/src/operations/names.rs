//! Whether an API may have made one name of another: `My Page` and `my-page`, `www` and
//! `www.example.com`, `7` and `projects/a/notes/7`.

use crate::document::plain;
use std::collections::HashSet;

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    Names::of([one]).has_same(other)
}

/// Answers for many names as fast as for one.
#[derive(Default)]
pub(super) struct Names {
    plain: HashSet<String>,
    lowercase: HashSet<String>,
    ends: HashSet<String>,
}

impl Names {
    pub(super) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for name in names {
            let lowercase = name.to_lowercase();
            all.plain.insert(plain(name));
            all.ends.extend(ends_of(&lowercase).map(str::to_owned));
            all.lowercase.insert(lowercase);
        }
        all
    }

    pub(super) fn has_same(&self, name: &str) -> bool {
        let lowercase = name.to_lowercase();
        self.plain.contains(&plain(name))
            || self.ends.contains(&lowercase)
            || ends_of(&lowercase).any(|end| self.lowercase.contains(end))
    }
}

/// What stands before each separator, and what stands after it.
fn ends_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices(['/', '.', ':', '@'])
        .flat_map(|(at, separator)| [&name[..at], &name[at + separator.len()..]])
}

#[cfg(test)]
mod tests {
    use super::is_same_name;

    #[test]
    fn a_name_is_the_same_in_another_spelling_or_as_one_end_of_a_longer_one() {
        for (one, other, is_same) in [
            ("My Page", "my-page", true),
            ("WWW", "www.example.com", true),
            ("7", "projects/a/notes/7", true),
            ("a", "projects/a/notes/7", false),
            ("7", "notes/17", false),
            ("ada@home", "bob@home", false),
        ] {
            assert_eq!(is_same_name(one, other), is_same, "{one}, {other}");
            assert_eq!(is_same_name(other, one), is_same, "{other}, {one}");
        }
    }
}
