//! The rules for one attribute: which options go together, and where each may stand.

use super::Surroundings;
use crate::schema::dynamic_blocks::is_dynamic_block;
use crate::schema::{Attribute, Kind, Nesting, Role, Shape};
use tfsdk_model::names;

/// An attribute where it stands.
pub(super) struct Site<'a> {
    pub(super) attribute: &'a Attribute,
    pub(super) shape: &'a Shape,
    pub(super) role: Role,
    pub(super) around: Surroundings,
}

impl Site<'_> {
    pub(super) fn flaws(&self) -> impl Iterator<Item = &'static str> {
        RULES
            .iter()
            .filter(|rule| (rule.is_broken)(self))
            .map(|rule| rule.flaw)
    }

    fn has_default(&self) -> bool {
        self.attribute.default.is_some()
    }

    fn reserved_names(&self) -> &'static [&'static str] {
        match self.role {
            _ if self.around.nested => &[],
            Role::Provider => &names::RESERVED_IN_PROVIDERS,
            role if role.has_result() => &names::RESERVED_IN_RESOURCES,
            _ => &[],
        }
    }

    fn is_primitive_or_list_of_them(&self) -> bool {
        match &self.shape.kind {
            Kind::List(element) => element.is_primitive(),
            _ => self.shape.is_primitive(),
        }
    }
}

struct Rule {
    is_broken: fn(&Site) -> bool,
    flaw: &'static str,
}

/// In the order in which their flaws are reported.
const RULES: &[Rule] = &[
    NAME_IS_VALID,
    NAME_IS_NOT_RESERVED,
    OPTIONAL_NEEDS_COMPUTED,
    STABLE_NEEDS_COMPUTED,
    REQUIRED_IS_NEVER_FILLED_IN,
    DEFAULT_EXCLUDES_COMPUTED,
    WRITE_ONLY_EXCLUDES_COMPUTED,
    WRITE_ONLY_IS_NEVER_STORED,
    KEY_IS_CONFIGURED,
    IDENTITY_IS_SIMPLE,
    IDENTITY_IS_NOT_SECRET,
    UNORDERED_IS_FOR_LISTS,
    DYNAMIC_BLOCK_HOLDS_NO_RENAME,
    ALIAS_IS_NOT_RESERVED,
    ALIAS_IS_NOT_FOR_BLOCKS,
    ALIAS_HOLDS_NO_WRITE_ONLY,
    ALIAS_IS_NOT_IN_A_PLAIN_TYPE,
    ALIAS_OF_IDENTITY_IS_A_RENAME,
    UNREADABLE_IS_FOR_RESOURCES,
    UNREADABLE_IS_STORED,
    UNREADABLE_IDENTIFIES_NOTHING,
    BLOCK_IS_AN_OBJECT,
    COMPUTED_BLOCK_IS_AN_ARGUMENT,
    COMPUTED_BLOCK_HOLDS_NO_GROUP,
    BLOCK_HAS_NO_FLAGS,
    ENV_IS_FOR_PROVIDERS,
    ENV_IS_NOT_FOR_BLOCKS,
    COMPUTED_NEEDS_A_RESULT,
    WRITE_ONLY_IS_FOR_RESOURCES_AND_ACTIONS,
    IDENTITY_IS_FOR_RESOURCES,
    IDENTITY_IS_NOT_NESTED,
    KEY_IS_NESTED,
    BLOCK_IS_NOT_IN_AN_ATTRIBUTE,
    WRITE_ONLY_IS_NOT_IN_A_SET,
    WRITE_ONLY_IS_NOT_IN_COMPUTED,
    WRITE_ONLY_HOLDS_ONLY_ARGUMENTS,
    PLAIN_TYPE_IS_NEVER_FILLED_IN,
    PLAIN_TYPE_TAKES_NO_EPHEMERAL_VALUE,
];

const NAME_IS_VALID: Rule = Rule {
    is_broken: |it| !names::is_valid(&it.attribute.name),
    flaw: "a name has only `a-z`, `0-9` and `_`, and starts with no digit; use `rename`",
};

const NAME_IS_NOT_RESERVED: Rule = Rule {
    is_broken: |it| it.reserved_names().contains(&&*it.attribute.name),
    flaw: "Terraform reserves this name; use `rename`",
};

const OPTIONAL_NEEDS_COMPUTED: Rule = Rule {
    is_broken: |it| it.attribute.optional && !it.shape.computed,
    flaw: "`optional` is for `Computed<T>`; otherwise write `Option<T>`",
};

const STABLE_NEEDS_COMPUTED: Rule = Rule {
    is_broken: |it| it.attribute.stable && !it.shape.computed,
    flaw: "`stable` is for `Computed<T>`",
};

const REQUIRED_IS_NEVER_FILLED_IN: Rule = Rule {
    is_broken: |it| it.attribute.required && (it.shape.computed || it.has_default()),
    flaw: "`required` excludes `Computed` and `default`",
};

const DEFAULT_EXCLUDES_COMPUTED: Rule = Rule {
    is_broken: |it| it.has_default() && it.shape.computed,
    flaw: "`default` excludes `Computed`; write a plain type",
};

const WRITE_ONLY_EXCLUDES_COMPUTED: Rule = Rule {
    is_broken: |it| it.shape.write_only && it.shape.computed,
    flaw: "a field cannot be both `WriteOnly` and `Computed`",
};

const WRITE_ONLY_IS_NEVER_STORED: Rule = Rule {
    is_broken: |it| {
        it.shape.write_only
            && (it.attribute.replace
                || it.attribute.identity
                || it.attribute.key
                || it.has_default())
    },
    flaw: "`WriteOnly` excludes `replace`, `identity`, `key` and `default`, since it is never stored",
};

const KEY_IS_CONFIGURED: Rule = Rule {
    is_broken: |it| it.attribute.key && it.shape.computed,
    flaw: "a `key` must come from the configuration, so it cannot be `Computed`",
};

const IDENTITY_IS_SIMPLE: Rule = Rule {
    is_broken: |it| it.attribute.identity && !it.is_primitive_or_list_of_them(),
    flaw: "an `identity` field is a string, number or bool, or a list of them",
};

const IDENTITY_IS_NOT_SECRET: Rule = Rule {
    is_broken: |it| it.attribute.identity && it.shape.any(&Shape::is_secret),
    flaw: "an `identity` field is shown, so it cannot be sensitive",
};

const UNORDERED_IS_FOR_LISTS: Rule = Rule {
    is_broken: |it| it.shape.unordered && !matches!(it.shape.kind, Kind::List(_)),
    flaw: "`unordered` is for a `Vec`; remove it, since nothing else has an order to ignore",
};

const DYNAMIC_BLOCK_HOLDS_NO_RENAME: Rule = Rule {
    is_broken: |it| {
        it.role == Role::Resource && is_dynamic_block(it.attribute) && it.shape.count_renames() > 0
    },
    flaw: "`renamed_from` cannot be used inside a list or map block that holds a `Dynamic`; \
           use `alias`, or write an upgrade",
};

const ALIAS_IS_NOT_RESERVED: Rule = Rule {
    is_broken: |it| {
        let mut aliases = it.attribute.aliases.iter();
        aliases.any(|alias| it.reserved_names().contains(&&**alias))
    },
    flaw: "Terraform reserves the name of this `alias`; remove it",
};

const ALIAS_IS_NOT_FOR_BLOCKS: Rule = Rule {
    is_broken: |it| it.attribute.has_alias() && it.attribute.block,
    flaw: "a `block` cannot have an `alias`, since Terraform allows only the blocks that the user wrote; \
           keep the old block as a `deprecated` field, or use `renamed_from` alone",
};

const ALIAS_HOLDS_NO_WRITE_ONLY: Rule = Rule {
    is_broken: |it| {
        it.attribute.has_alias()
            && it.role == Role::Resource
            && !it.shape.write_only
            && it.shape.any(&|inner| inner.write_only)
    },
    flaw: "an object with `WriteOnly` fields cannot have an `alias`; keep the old one as a `deprecated` field",
};

const ALIAS_IS_NOT_IN_A_PLAIN_TYPE: Rule = Rule {
    is_broken: |it| {
        it.attribute.has_alias() && it.around.in_plain_type && it.role != Role::Function
    },
    flaw: "a field inside a tuple or a collection of collections cannot have an `alias`; \
           wrap the inner collection in an `Object`",
};

const ALIAS_OF_IDENTITY_IS_A_RENAME: Rule = Rule {
    is_broken: |it| {
        it.attribute.identity && it.attribute.has_alias() && it.attribute.former_names.is_empty()
    },
    flaw: "an identity has no aliases, so a stored one would not open; add `renamed_from` with the old name",
};

/// A data source may share its fields with a resource.
const UNREADABLE_IS_FOR_RESOURCES: Rule = Rule {
    is_broken: |it| {
        it.attribute.unreadable
            && !it.around.nested
            && !matches!(it.role, Role::Resource | Role::DataSource)
    },
    flaw: "`unreadable` is for resources; remove it",
};

const UNREADABLE_IS_STORED: Rule = Rule {
    is_broken: |it| it.attribute.unreadable && (it.shape.write_only || it.around.in_write_only),
    flaw: "a `WriteOnly` value is never stored or read; remove `unreadable`",
};

const UNREADABLE_IDENTIFIES_NOTHING: Rule = Rule {
    is_broken: |it| it.attribute.unreadable && (it.attribute.key || it.attribute.identity),
    flaw: "a `key` or `identity` field must come back from the API; remove `unreadable`, or mark another field",
};

const BLOCK_IS_AN_OBJECT: Rule = Rule {
    is_broken: |it| it.attribute.block && it.attribute.nested().is_none(),
    flaw: "a `block` is an `Object`, or an `Option`, `Vec`, `Set` or map of one",
};

const COMPUTED_BLOCK_IS_AN_ARGUMENT: Rule = Rule {
    is_broken: |it| {
        it.attribute.block
            && it.shape.computed
            && (!it.attribute.optional || it.role != Role::Resource)
    },
    flaw: "a `block` can be `Computed` only in a resource, and with `optional`; \
           remove `block`, here and inside, to make it a nested attribute",
};

const COMPUTED_BLOCK_HOLDS_NO_GROUP: Rule = Rule {
    is_broken: |it| {
        let is_group = |inner: &Attribute| matches!(inner.nested(), Some((Nesting::Group, _)));
        it.attribute.block && it.shape.computed && it.shape.any_attribute(&is_group)
    },
    flaw: "a `Computed` block cannot hold a group block; make the inner one an `Option`",
};

const BLOCK_HAS_NO_FLAGS: Rule = Rule {
    is_broken: |it| {
        it.attribute.block
            && (it.has_default()
                || it.shape.write_only
                || it.shape.sensitive
                || it.shape.innermost().sensitive)
    },
    flaw: "a `block` cannot be write-only, sensitive or defaulted; mark its fields instead",
};

const ENV_IS_FOR_PROVIDERS: Rule = Rule {
    is_broken: |it| !it.attribute.env.is_empty() && it.role != Role::Provider,
    flaw: "`env` is for provider arguments",
};

const ENV_IS_NOT_FOR_BLOCKS: Rule = Rule {
    is_broken: |it| !it.attribute.env.is_empty() && it.attribute.block,
    flaw: "`env` is for attributes, not blocks",
};

const COMPUTED_NEEDS_A_RESULT: Rule = Rule {
    is_broken: |it| it.shape.computed && !it.around.nested && !it.role.has_result(),
    flaw: "nothing here can set a `Computed` field",
};

const WRITE_ONLY_IS_FOR_RESOURCES_AND_ACTIONS: Rule = Rule {
    is_broken: |it| it.shape.write_only && !matches!(it.role, Role::Resource | Role::Action),
    flaw: "`WriteOnly` is for resources and actions; use `Sensitive`",
};

const IDENTITY_IS_FOR_RESOURCES: Rule = Rule {
    is_broken: |it| it.attribute.identity && !it.around.nested && it.role != Role::Resource,
    flaw: "`identity` is for resources",
};

const IDENTITY_IS_NOT_NESTED: Rule = Rule {
    is_broken: |it| it.attribute.identity && it.around.nested,
    flaw: "`identity` fields belong directly in the resource",
};

const KEY_IS_NESTED: Rule = Rule {
    is_broken: |it| it.attribute.key && !it.around.nested,
    flaw: "`key` is for the elements of a list or set",
};

const BLOCK_IS_NOT_IN_AN_ATTRIBUTE: Rule = Rule {
    is_broken: |it| it.attribute.block && it.around.in_attribute,
    flaw: "a `block` cannot be inside an attribute; make its parent a `block` too",
};

const WRITE_ONLY_IS_NOT_IN_A_SET: Rule = Rule {
    is_broken: |it| it.shape.write_only && it.around.in_set,
    flaw: "a set cannot hold `WriteOnly` fields; use a `Vec`",
};

const WRITE_ONLY_IS_NOT_IN_COMPUTED: Rule = Rule {
    is_broken: |it| it.shape.write_only && it.around.in_computed,
    flaw: "a `Computed` object cannot hold `WriteOnly` fields",
};

const WRITE_ONLY_HOLDS_ONLY_ARGUMENTS: Rule = Rule {
    is_broken: |it| it.around.in_write_only && (it.shape.computed || it.attribute.replace),
    flaw: "a `WriteOnly` object cannot hold `Computed` or `replace` fields",
};

const PLAIN_TYPE_IS_NEVER_FILLED_IN: Rule = Rule {
    is_broken: |it| it.around.in_plain_type && it.role.has_result() && it.attribute.is_filled_in(),
    flaw: "Terraform cannot compute or default a field inside a `plain` attribute, a tuple or a collection of collections; \
           wrap the inner collection in an `Object`",
};

const PLAIN_TYPE_TAKES_NO_EPHEMERAL_VALUE: Rule = Rule {
    is_broken: |it| it.around.in_plain_type && it.role == Role::Action && it.shape.write_only,
    flaw: "Terraform cannot mark a field as write-only inside a tuple or a collection of collections; \
           put `WriteOnly` around the whole",
};
