//! How the variants of an enum without data are spelt in Terraform.

use crate::errors::Errors;
use crate::names;
use crate::options::Options;
use proc_macro2::Ident;
use syn::{DataEnum, LitStr, Variant};

pub(super) struct Choices<'a> {
    pub(super) all: Vec<Choice<'a>>,
    /// Asks for a `Display` impl.
    pub(super) display: Option<Ident>,
    /// Asks for a `FromStr` impl.
    pub(super) from_str: Option<Ident>,
}

pub(super) struct Choice<'a> {
    pub(super) variant: &'a Ident,
    pub(super) spelling: String,
}

impl<'a> Choices<'a> {
    pub(super) fn parse(data: &'a DataEnum, options: &mut Options<'_>) -> Self {
        let errors = options.errors;
        let rename_all = options.value::<LitStr>("rename_all");
        // Parsed at its first use: an enum that renames every variant may name any case.
        let mut case = None;
        let mut choices = Vec::new();
        for variant in &data.variants {
            let spelling = renamed(variant, errors).unwrap_or_else(|| {
                let case = case.get_or_insert_with(|| Case::parse(rename_all.as_ref(), errors));
                case.apply(&names::unraw(&variant.ident))
            });
            let variant = &variant.ident;
            choices.push(Choice { variant, spelling });
        }
        Self {
            all: choices,
            display: options.flag("display"),
            from_str: options.flag("from_str"),
        }
    }

    pub(super) fn check_spellings_are_unique(&self, errors: &Errors) {
        let mut earlier = Vec::new();
        for Choice { variant, spelling } in &self.all {
            if earlier.contains(&spelling) {
                let message = format!("two variants are spelt \"{spelling}\"; rename one of them");
                errors.at(variant, message);
            }
            earlier.push(spelling);
        }
    }
}

fn renamed(variant: &Variant, errors: &Errors) -> Option<String> {
    let mut options = Options::of(&variant.attrs, "tf", errors);
    let rename = options.value::<LitStr>("rename");
    options.finish();
    rename.map(|name| name.value())
}

#[derive(Clone, Copy)]
enum Case {
    Snake,
    Kebab,
    Lower,
    Upper,
    ScreamingSnake,
    Pascal,
}

impl Case {
    fn parse(rename_all: Option<&LitStr>, errors: &Errors) -> Self {
        let Some(name) = rename_all else {
            return Self::Snake;
        };
        match name.value().as_str() {
            "snake_case" => Self::Snake,
            "kebab-case" => Self::Kebab,
            "lowercase" => Self::Lower,
            "UPPERCASE" => Self::Upper,
            "SCREAMING_SNAKE_CASE" => Self::ScreamingSnake,
            "PascalCase" => Self::Pascal,
            _ => {
                let message = "write \"snake_case\", \"kebab-case\", \"lowercase\", \
                               \"UPPERCASE\", \"SCREAMING_SNAKE_CASE\" or \"PascalCase\"";
                errors.at(name, message);
                Self::Snake
            }
        }
    }

    fn apply(self, variant: &str) -> String {
        match self {
            Self::Snake => names::snake_case(variant),
            Self::Kebab => names::snake_case(variant).replace('_', "-"),
            Self::Lower => variant.to_lowercase(),
            Self::Upper => variant.to_uppercase(),
            Self::ScreamingSnake => names::snake_case(variant).to_uppercase(),
            Self::Pascal => variant.to_owned(),
        }
    }
}
