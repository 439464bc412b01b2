//! `#[derive(FieldType)]`: enums without data, newtypes, and types that parse from a string.

mod choices;
mod expand;

use crate::errors::Errors;
use crate::object::{has_data, wrapped_type};
use crate::options::Options;
use crate::validators::Validators;
use choices::Choices;
use proc_macro2::{Ident, TokenStream};
use syn::{Data, DeriveInput, Expr, Path, Type};

pub(crate) fn derive(input: DeriveInput, errors: &Errors) -> TokenStream {
    let Some(field_type) = FieldType::parse(&input, errors) else {
        return TokenStream::new();
    };
    field_type.check(errors);
    field_type.expand()
}

struct FieldType<'a> {
    input: &'a DeriveInput,
    sdk: Path,
    representation: Representation<'a>,
    equal: Option<Path>,
    warn: Option<Path>,
    format: Option<Expr>,
}

/// What the type is in Terraform.
enum Representation<'a> {
    /// A string, converted by `FromStr` and `Display`.
    Parsed,
    /// A string that names a variant.
    Choices(Choices<'a>),
    /// Whatever the wrapped type is.
    Newtype(Box<Newtype<'a>>),
}

struct Newtype<'a> {
    wrapped: &'a Type,
    validators: Validators,
    sensitive: Option<Ident>,
}

impl<'a> FieldType<'a> {
    fn parse(input: &'a DeriveInput, errors: &Errors) -> Option<Self> {
        let mut options = Options::of(&input.attrs, "tf", errors);
        let sdk = options.sdk();
        let Some(representation) = Representation::parse(&input.data, &mut options) else {
            let message = "`FieldType` is for newtypes and enums without data; \
                           derive `Object` for named fields or an enum with data, \
                           or add `#[tf(parsed)]` to use `FromStr` and `Display`";
            errors.at(&input.ident, message);
            return None;
        };
        let equal = options.value("equal");
        let warn = options.value("warn");
        let format = options.value("format");
        options.finish();
        Some(Self {
            input,
            sdk,
            representation,
            equal,
            warn,
            format,
        })
    }

    fn check(&self, errors: &Errors) {
        if let Representation::Choices(choices) = &self.representation {
            choices.check_spellings_are_unique(errors);
        }
    }
}

impl<'a> Representation<'a> {
    fn parse(data: &'a Data, options: &mut Options<'_>) -> Option<Self> {
        if options.flag("parsed").is_some() {
            return Some(Self::Parsed);
        }
        match data {
            Data::Enum(data) if !has_data(data) => {
                Some(Self::Choices(Choices::parse(data, options)))
            }
            Data::Struct(data) => {
                let newtype = Newtype {
                    wrapped: wrapped_type(&data.fields)?,
                    validators: Validators::parse(options),
                    sensitive: options.flag("sensitive"),
                };
                Some(Self::Newtype(Box::new(newtype)))
            }
            _ => None,
        }
    }
}
