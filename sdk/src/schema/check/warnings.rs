//! What a provider can be served with, but its author should hear of.

use crate::schema::{Attribute, ObjectSchema, Role, Schema};

/// HCL expands a block of this name, at any depth.
const DYNAMIC: &str = "dynamic";

/// Every block that Terraform would take for one of its own, each naming its Rust field.
pub(crate) fn warnings(schema: &Schema) -> Vec<String> {
    let mut found = Vec::new();
    collect(schema.object(), reserved_blocks(schema.role), &mut found);
    found
}

/// Actions and lists have none, since their arguments are inside a `config` block.
fn reserved_blocks(role: Role) -> &'static [&'static str] {
    match role {
        Role::Provider => &["_", "lifecycle", "locals"],
        Role::Resource | Role::DataSource | Role::Ephemeral => &["_", "locals"],
        Role::ProviderMeta | Role::Action | Role::List | Role::Function => &[],
    }
}

fn collect(object: &ObjectSchema, reserved: &[&str], found: &mut Vec<String>) {
    for block in object.attributes.iter().filter(|it| it.block) {
        if is_taken(block, reserved) {
            found.push(format!(
                "{}: Terraform takes a block named `{}` for its own, so users cannot write this \
                 one as usual; use `rename`",
                object.rust_path(block),
                block.name
            ));
        }
        if let Some((_, inner)) = block.nested() {
            collect(inner, &[], found);
        }
    }
}

fn is_taken(block: &Attribute, reserved: &[&str]) -> bool {
    block.name == DYNAMIC || reserved.contains(&&*block.name)
}
