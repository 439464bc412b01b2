//! How an identity reaches the handler that imports by it.

use super::handler::Handler;
use crate::schema::{ObjectSchema, Schema, Shape};
use crate::value::{Type, Value};
use crate::{Attributes, Result};

pub(crate) struct IdentityImporter {
    pub(crate) takes: IdentityForm,
    pub(crate) import: Handler<Attributes, Option<Attributes>>,
}

/// How an import handler receives the identity.
pub(crate) enum IdentityForm {
    Struct(Box<ObjectSchema>),
    /// Its one field, as the ID.
    Id,
}

impl IdentityForm {
    /// Why the resource's identity cannot be put in this form.
    pub(super) fn flaw(&self, identity: Option<&Schema>) -> Option<String> {
        match (self, identity) {
            (Self::Struct(_), None) => {
                Some("`ImportByIdentity` needs fields marked `#[tf(identity)]`".into())
            }
            (Self::Struct(schema), Some(identity)) => {
                let expected = identity.shape.ty();
                (Shape::object(ObjectSchema::clone(schema)).ty() != expected).then(|| {
                    format!(
                        "`{}` must have the same fields as are marked `#[tf(identity)]`: {expected}",
                        schema.rust_name
                    )
                })
            }
            (Self::Id, Some(identity)) if is_one_string(identity) => None,
            (Self::Id, _) => Some(
                "`identity(as_id)` needs an identity of one string; for any other, implement `ImportByIdentity`".into(),
            ),
        }
    }
}

fn is_one_string(identity: &Schema) -> bool {
    matches!(identity.shape.attributes(), [only] if only.shape.ty() == Type::String)
}

pub(super) fn id_in(identity: &Attributes) -> Result<String> {
    let fields = identity.to_partial_value();
    let id = fields.children().find_map(Value::as_str);
    let id = id.ok_or("The identity is empty. Give its field a value.")?;
    Ok(id.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Role;

    fn identity(fields: Vec<(&'static str, Shape)>) -> Schema {
        let mut object = ObjectSchema::new("Server");
        for (name, shape) in fields {
            object.attribute(name, shape);
        }
        Schema::new(object, Role::Resource)
    }

    #[test]
    fn only_an_identity_of_one_string_can_be_the_id() {
        let name = identity(vec![("name", Shape::string())]);
        assert_eq!(IdentityForm::Id.flaw(Some(&name)), None);

        let number = identity(vec![("number", Shape::number())]);
        let pair = identity(vec![("zone", Shape::string()), ("name", Shape::string())]);
        for unfit in [None, Some(&number), Some(&pair)] {
            let flaw = IdentityForm::Id.flaw(unfit).unwrap();
            assert!(flaw.contains("implement `ImportByIdentity`"), "{flaw}");
        }
    }
}
