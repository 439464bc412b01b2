//! What the test harness asks a provider's binary. Only that has the types' validators and equality,
//! and no call of a host's reveals them.
//!
//! A question is JSON in a file, which the provider replaces with its answer: the standard output is no
//! place for that, since a provider may print. Values are [as written](crate::written), or as in a state file.

#![allow(missing_docs, reason = "only the harness and the SDK use these")]

use crate::{Json, Protocol, Resource};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Is followed by the file.
pub const FLAG: &str = "--tfsdk-question";

/// A variable with names, apart by spaces. The provider then serves no other type, since each run of the CLI would
/// have every schema built, sent and read.
pub const ONLY_TYPES: &str = "TFSDK_TEST_TYPES";

#[derive(Debug, Serialize, Deserialize)]
pub struct Asked {
    pub type_name: String,
    pub question: Question,
}

/// A question, with the type of its answer.
pub trait Ask: Into<Question> {
    type Answer: Serialize + DeserializeOwned;
}

macro_rules! questions {
    ($($question:ident => $answer:ty,)*) => {
        #[derive(Debug, Serialize, Deserialize)]
        pub enum Question {
            $($question(Box<$question>),)*
        }

        $(impl From<$question> for Question {
            fn from(question: $question) -> Self {
                Self::$question(question.into())
            }
        }

        impl Ask for $question {
            type Answer = $answer;
        })*
    };
}

questions! {
    Describe => Description,
    ReadExample => Json,
    Alike => Vec<String>,
    Compare => Vec<Difference>,
    Propose => Result<Proposal, Refusal>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Describe {}

#[derive(Debug, Serialize, Deserialize)]
pub struct Description {
    /// Without its `timeouts`.
    pub resource: Resource,
    pub protocol: Protocol,
    pub imports_by_id: bool,
    pub has_private_fields: bool,
}

/// The configuration of the `written` block, in which each nested block is a list of its `label` and
/// `body`. Where an expression hides nested arguments, they are taken from the `state`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadExample {
    pub written: Json,
    pub state: Json,
    /// The addresses of the example's other objects.
    pub references: Vec<String>,
}

/// The top-level attributes in which `imported` is as good as `stored`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Alike {
    pub stored: Json,
    pub imported: Json,
}

/// Each place where `found` is not as `expected`, outside the `ignored` arguments.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compare {
    pub comparison: Comparison,
    pub found: Json,
    pub expected: Json,
    pub ignored: Vec<String>,
}

/// What is held against what.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Comparison {
    RefreshedToStored,
    ImportedToStored,
    PriorToPlanned,
    ImportedToPlanned,
}

impl Comparison {
    /// What an import may lack does not count then.
    pub fn is_of_import(self) -> bool {
        matches!(self, Self::ImportedToStored | Self::ImportedToPlanned)
    }

    /// A plan leaves out its unknowns.
    pub fn is_to_plan(self) -> bool {
        matches!(self, Self::PriorToPlanned | Self::ImportedToPlanned)
    }
}

/// A place where two states mean different things.
#[derive(Debug, Serialize, Deserialize)]
pub struct Difference {
    pub argument: String,
    pub text: String,
    pub is_read_only: bool,
    pub is_missing: bool,
    pub should_be_unset: bool,
    /// Whether the schema makes a change of it a replacement.
    pub is_replace: bool,
    pub is_reordered: bool,
    /// Whether it is a collection with more or fewer elements.
    pub has_other_size: bool,
}

/// A valid configuration in which one argument of `config` is edited.
#[derive(Debug, Serialize, Deserialize)]
pub struct Propose {
    pub argument: String,
    pub edit: Edit,
    pub config: Json,
    pub example: Json,
    pub state: Json,
    /// The values to use, by argument.
    pub given: BTreeMap<String, Vec<Json>>,
    pub skipped: Vec<String>,
    /// The addresses of the example's other objects.
    pub references: Vec<String>,
    /// The template of the ID to import by.
    pub import_id: String,
    /// A name that nothing has.
    pub unique: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Set,
    Change,
    Remove,
}

impl Edit {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Set => "set",
            Self::Change => "change",
            Self::Remove => "remove",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub config: Json,
    /// The other arguments that its rules have brought in, and taken out.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Whether the schema makes it a replacement.
    pub replaces: bool,
    /// Whether the object may have that value already.
    pub may_stay: bool,
    /// Whether a handler that forgot the argument would give this value too.
    pub is_blank: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// Such as to remove an argument that is not set.
    DoesNotApply,
    Skip(String),
}
