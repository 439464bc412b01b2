//! A Go provider's blocks, as the structs that are easiest to work with and give the same schema.

use anyhow::{Result, bail};
use tfsdk_model::{Bounds, Field, Object, Presence, Type, names};

const LONGEST_TUPLE: usize = 6;

/// What users must write comes first, and what they cannot write last.
pub(super) fn for_rust(block: &Object) -> Result<Object> {
    let mut object = block.clone();
    adapt(&mut object, None)?;
    Ok(object)
}

/// SDKv2 gives every resource such an `id`, and has no nested attributes.
pub(super) fn may_be_of_sdkv2(block: &Object) -> bool {
    let has_id = block
        .field("id")
        .is_some_and(|it| it.presence == Presence::OptionalComputed);
    has_id
        && block
            .fields
            .iter()
            .all(|it| it.tf.block || it.described_object().is_none())
}

pub(super) fn check_type(ty: &Type) -> Result<()> {
    match ty.innermost() {
        Type::Tuple(elements) if !(1..=LONGEST_TUPLE).contains(&elements.len()) => {
            bail!("no Rust type stands for {ty}")
        }
        Type::Tuple(elements) => elements.iter().try_for_each(check_type),
        Type::Object(object) => object.fields.iter().try_for_each(check),
        _ => Ok(()),
    }
}

fn check(field: &Field) -> Result<()> {
    if !names::is_valid(&field.name) {
        bail!(
            "it has an attribute `{}`, and tfsdk allows only `a-z`, `0-9` and `_`, with no digit first",
            field.name
        );
    }
    if field.described_object().is_none() {
        check_type(&field.ty)?;
    }
    Ok(())
}

/// All that is inside a read-only or write-only `parent` is so too, and need not say it again.
fn adapt(object: &mut Object, parent: Option<&Field>) -> Result<()> {
    for field in &mut object.fields {
        check(field)?;
        let outer = Field {
            presence: field.presence,
            write_only: field.write_only,
            ..Field::default()
        };
        let is_block = field.tf.block;
        if field.described_object().is_some()
            && let Some(inner) = field.ty.nested_mut()
        {
            adapt(inner, Some(&outer).filter(|_| !is_block))?;
        }
        if parent.is_some_and(|it| !it.is_argument()) && !field.is_required() {
            field.presence = Presence::Optional;
        }
        field.nullable &= !field.is_computed();
        field.write_only &= !parent.is_some_and(|it| it.write_only);
        hold_single_block_alone(field);
    }
    if parent.is_none() {
        object
            .fields
            .sort_by_key(|it| (!it.is_argument(), !it.is_required()));
    }
    Ok(())
}

fn hold_single_block_alone(field: &mut Field) {
    let (Type::List(element) | Type::Set(element), true) = (
        &field.ty,
        field.tf.block && !field.is_computed() && field.tf.length.most() == 1.0,
    ) else {
        return;
    };
    field.tf.in_list = matches!(field.ty, Type::List(_));
    field.tf.in_set = !field.tf.in_list;
    (field.ty, field.nullable, field.tf.length) =
        ((**element).clone(), !field.is_required(), Bounds::default());
}
