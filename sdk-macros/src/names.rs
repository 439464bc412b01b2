//! Deriving and checking names.

use crate::errors::Errors;
use proc_macro2::Ident;
use syn::LitStr;
use syn::ext::IdentExt;

/// The identifier without any `r#`.
pub(crate) fn unraw(ident: &Ident) -> String {
    ident.unraw().to_string()
}

pub(crate) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if needs_underscore_before(&letters, index) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

fn needs_underscore_before(letters: &[char], index: usize) -> bool {
    let Some(previous) = letters[..index].last() else {
        return false;
    };
    if *previous == '_' || !letters[index].is_uppercase() {
        return false;
    }
    // In `HTTPServer`, only the lowercase `e` shows that `S` starts a word.
    let next = letters.get(index + 1);
    !previous.is_uppercase() || next.is_some_and(|next| next.is_lowercase())
}

/// What a name may contain besides `a-z` and `0-9`.
#[derive(Clone, Copy)]
pub(crate) enum Separators {
    Underscore,
    Hyphen,
    UnderscoreOrHyphen,
}

impl Separators {
    fn characters(self) -> &'static str {
        match self {
            Self::Underscore => "_",
            Self::Hyphen => "-",
            Self::UnderscoreOrHyphen => "_-",
        }
    }
}

pub(crate) fn check(literal: &LitStr, separators: Separators, errors: &Errors) {
    let name = literal.value();
    if is_valid(&name, separators) {
        return;
    }
    let separators = separators.characters();
    let message = format!(
        "`{name}` is not a valid name: use only `a-z`, `0-9` and `{separators}`, \
         and start with a letter"
    );
    errors.at(literal, message);
}

fn is_valid(name: &str, separators: Separators) -> bool {
    let is_allowed = |letter: char| {
        matches!(letter, 'a'..='z' | '0'..='9') || separators.characters().contains(letter)
    };
    let starts_with_digit = name.starts_with(|first: char| first.is_ascii_digit());
    !name.is_empty() && !starts_with_digit && name.chars().all(is_allowed)
}
