//! Rust reads the provider block from the first release on, so it must accept all that Go does.

use super::schema::Provider;
use crate::model::{Field, Object, Presence, Type};
use anyhow::Result;

pub(super) fn object(schema: &Provider) -> Result<Object> {
    let mut object = schema.provider.block.object()?;
    object.visit_mut(&mut |field| allow_null_elements(&mut field.ty));
    if uses_sdkv2(schema) {
        object.visit_mut(&mut make_optional);
    }
    Ok(object)
}

fn uses_sdkv2(schema: &Provider) -> bool {
    let resources = schema.resource_schemas.values();
    let mut types = resources.chain(schema.data_source_schemas.values());
    types.any(|it| it.block.may_be_of_sdkv2())
}

/// SDKv2 calls an argument required only while its environment variable is unset. Terraform goes by
/// the fallback's schema, and so still demands it then.
fn make_optional(field: &mut Field) {
    if field.presence == Presence::Always && !field.has("block") {
        field.presence = Presence::Optional;
    }
}

fn allow_null_elements(ty: &mut Type) {
    let (Type::List(element) | Type::Set(element) | Type::Map(element)) = ty else {
        return;
    };
    let path = match **element {
        Type::Bool => "Option<bool>",
        Type::Number => "Option<Number>",
        Type::String => "Option<String>",
        _ => return allow_null_elements(element),
    };
    **element = Type::Own {
        path: path.into(),
        like: element.clone(),
    };
}
