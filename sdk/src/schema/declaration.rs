//! The flags with which an attribute is declared to Terraform.

use super::{Attribute, Nesting, Role};

#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    pub(crate) required: bool,
    pub(crate) optional: bool,
    pub(crate) computed: bool,
    pub(crate) write_only: bool,
}

impl Flags {
    fn is_read_only(self) -> bool {
        self.computed && !self.optional
    }
}

impl Attribute {
    /// `parent` is the nested attribute around this one. All that is inside a read-only or write-only
    /// one is so too.
    pub(crate) fn flags(&self, role: Role, parent: Flags) -> Flags {
        let read_only = parent.is_read_only() || self.is_read_only();
        let write_only = parent.write_only || self.shape.write_only;
        // Of an attribute and its aliases, one is written and the others are filled in.
        let required = !read_only && self.is_required() && !self.has_alias();
        // Terraform lets a provider fill in only what is computed.
        let has_stand_in = self.default.is_some() || self.has_alias() || self.keeps_zero;
        let is_planned = has_stand_in && role.has_result() && !write_only;
        Flags {
            required,
            optional: (!required && !read_only) || self.seems_optional,
            computed: read_only || self.shape.computed || is_planned,
            write_only,
        }
    }

    /// For a nested attribute, whose own attributes say for themselves.
    pub(crate) fn is_sensitive_itself(&self) -> bool {
        self.shape.sensitive || self.shape.innermost().sensitive
    }

    /// For a plain type, which has no flags inside it, so that a secret anywhere hides the whole.
    pub(crate) fn is_sensitive_anywhere(&self) -> bool {
        self.shape.any(&|inner| inner.sensitive)
    }

    /// The fewest and most blocks that Terraform should allow, where a most of zero is no limit.
    pub(crate) fn block_limits(&self, nesting: Nesting) -> (usize, usize) {
        match nesting {
            Nesting::Single if self.is_required() => (1, 1),
            Nesting::List | Nesting::Set => self.item_limits(),
            Nesting::Single | Nesting::Group | Nesting::Map => (0, 0),
        }
    }
}

impl Attribute {
    /// Whether its plan is put together from its parts, and is never the prior value as a whole.
    pub(crate) fn is_planned_in_parts(&self) -> bool {
        self.nested().is_some() && (self.block || self.shape.any_attribute(&Self::is_filled_in))
    }
}
