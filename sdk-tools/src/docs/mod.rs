//! Terraform Registry pages, from the schema and the author's examples and templates.

mod example;
mod fields;
mod files;
mod front_matter;
mod import;
mod markdown;
mod page;
mod reference;
mod section;
mod site;
mod template;

pub(crate) use files::{check, spare_guides, write};
pub use site::{Folders, Pages, Site, render};
