//! Resources that say that they have no `update`.

use super::{Attribute, Kind, ObjectSchema};
use std::sync::Arc;

/// Makes every argument `replace` and every computed value `stable`, at any depth.
pub(crate) fn freeze(object: &mut ObjectSchema) {
    for attribute in &mut object.attributes {
        if attribute.shape.computed {
            attribute.stable();
        }
        if !can_change(attribute) {
            continue;
        }
        attribute.is_frozen = !attribute.replace;
        attribute.replace();
        if let Kind::Object(inner) = &mut attribute.shape.innermost_mut().kind {
            freeze(Arc::make_mut(inner));
        }
    }
}

/// Whether an edit of the configuration can show here. A write-only value is never compared.
fn can_change(attribute: &Attribute) -> bool {
    !attribute.is_read_only() && !attribute.shape.write_only
}
