//! A struct with named fields, or an enum with data: what `Object` is derived for.

mod check;
mod depth;
mod expand;
mod generics;

use crate::docs::Doc;
use crate::errors::Errors;
use crate::field::{Declaration, Field, Owner, Storage};
use crate::options::Options;
use depth::Depth;
use proc_macro2::Ident;
use syn::{Data, DataEnum, DeriveInput, Expr, Fields, Generics, Path, Type, Visibility};

/// The rules about several fields. Each is an option, and a builder method of the same name.
const GROUP_RULES: [&str; 3] = ["at_most_one_of", "exactly_one_of", "at_least_one_of"];

pub(crate) struct Object<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) generics: &'a Generics,
    pub(crate) sdk: Path,
    pub(crate) fields: Vec<Field<'a>>,
    kind: Owner,
    doc: Option<Doc>,
    deprecated: Option<Expr>,
    group_rules: Vec<GroupRule>,
    /// Says that it implements `Validate`, which cannot be found out for a generic type.
    validate: Option<Ident>,
    depth: Option<Depth>,
}

struct GroupRule {
    method: &'static str,
    members: Vec<Ident>,
}

impl<'a> Object<'a> {
    /// `None` if the item cannot be an object at all.
    pub(crate) fn parse(input: &'a DeriveInput, errors: &Errors) -> Option<Self> {
        let mut options = Options::of(&input.attrs, "tf", errors);
        let sdk = options.sdk();
        let fields = declarations(input, errors)?
            .into_iter()
            .map(|declared| Field::parse(declared, errors))
            .collect();
        let deprecated = options.value("deprecated");
        let group_rules = group_rules(&mut options);
        let validate = options.flag("validate");
        let depth = Depth::parse(&mut options);
        options.finish();
        let kind = match input.data {
            Data::Enum(_) => Owner::Enum,
            _ => Owner::Struct,
        };
        Some(Self {
            ident: &input.ident,
            generics: &input.generics,
            sdk,
            fields,
            kind,
            doc: Doc::parse(&input.attrs),
            deprecated,
            group_rules,
            validate,
            depth,
        })
    }

    /// The fields that a rule may mention.
    fn schema_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        let fields = self.fields.iter();
        fields.filter(|field| field.storage != Storage::Private)
    }

    fn schema_field(&self, ident: &Ident) -> Option<&Field<'a>> {
        self.schema_fields().find(|field| field.ident == ident)
    }
}

fn group_rules(options: &mut Options<'_>) -> Vec<GroupRule> {
    let mut rules = Vec::new();
    for method in GROUP_RULES {
        for members in options.lists(method) {
            rules.push(GroupRule { method, members });
        }
    }
    rules
}

fn declarations<'a>(input: &'a DeriveInput, errors: &Errors) -> Option<Vec<Declaration<'a>>> {
    if !generics::has_no_lifetime(&input.generics, errors) {
        return None;
    }
    match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            data.fields.iter().map(named_field).collect()
        }
        Data::Enum(data) if has_data(data) => variants(data, &input.vis, errors),
        _ => {
            let message = "this needs named fields; \
                           for a newtype, or an enum without data, derive `FieldType`";
            errors.at(&input.ident, message);
            None
        }
    }
}

fn named_field(field: &syn::Field) -> Option<Declaration<'_>> {
    Some(Declaration {
        ident: field.ident.as_ref()?,
        visibility: &field.vis,
        ty: &field.ty,
        attributes: &field.attrs,
        owner: Owner::Struct,
    })
}

fn variants<'a>(
    data: &'a DataEnum,
    visibility: &'a Visibility,
    errors: &Errors,
) -> Option<Vec<Declaration<'a>>> {
    let mut declarations = Vec::new();
    for variant in &data.variants {
        let Some(ty) = wrapped_type(&variant.fields) else {
            let message = "each variant holds one value, as in `Path(String)`; \
                           put several in a struct that derives `Object`";
            errors.at(&variant.ident, message);
            continue;
        };
        declarations.push(Declaration {
            ident: &variant.ident,
            visibility,
            ty,
            attributes: &variant.attrs,
            owner: Owner::Enum,
        });
    }
    if declarations.len() == data.variants.len() {
        return Some(declarations);
    }
    // There will be no impl, but the other variants' mistakes belong in the same report.
    for declared in declarations {
        Field::parse(declared, errors).check(errors);
    }
    None
}

pub(crate) fn has_data(data: &DataEnum) -> bool {
    let mut variants = data.variants.iter();
    variants.any(|variant| !variant.fields.is_empty())
}

/// The `T` of a newtype or variant that is written `Name(T)`.
pub(crate) fn wrapped_type(fields: &Fields) -> Option<&Type> {
    match fields {
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => Some(&fields.unnamed[0].ty),
        _ => None,
    }
}
