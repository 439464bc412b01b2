//! Rust reads the provider block from the first release on, so it must accept all that Go does.

use super::schema::{for_rust, may_be_of_sdkv2};
use anyhow::Result;
use tfsdk_model::{Field, Object, Presence, Provider, Type};

pub(super) fn object(provider: &Provider) -> Result<Object> {
    let mut object = for_rust(&provider.config)?;
    object.visit_mut(&mut |field| allow_null_elements(&mut field.ty));
    if provider
        .resources
        .iter()
        .any(|it| may_be_of_sdkv2(&it.object))
    {
        object.visit_mut(&mut make_optional);
    }
    Ok(object)
}

/// SDKv2 calls an argument required only while its environment variable is unset. Terraform goes by
/// the fallback's schema, and so still demands it then.
fn make_optional(field: &mut Field) {
    if field.is_required() && !field.tf.block {
        field.set_presence(Presence::Optional);
    }
}

fn allow_null_elements(ty: &mut Type) {
    let (Type::List(element) | Type::Set(element) | Type::Map(element)) = ty else {
        return;
    };
    match **element {
        Type::Bool | Type::Number | Type::String => **element = Type::Nullable(element.clone()),
        _ => allow_null_elements(element),
    }
}
