//! Messages of the Terraform plugin protocols. An implementation detail of `tfsdk`, with no
//! promise of stability.
//!
//! The bindings are committed so that no provider has to compile a protobuf compiler. After editing
//! a `.proto` file, run `BLESS=1 cargo test -p tfsdk-proto`.
#![allow(missing_docs, clippy::all)]

/// The plugin controller.
pub mod plugin {
    include!("generated/plugin.rs");
}

/// What protocol 5 lays out differently: schemas. Every other message is read and written as its
/// twin in [`tfplugin6`], which a test proves equal on the wire.
pub mod tfplugin5 {
    include!("generated/tfplugin5.rs");
}

/// Protocol 6.
pub mod tfplugin6 {
    include!("generated/tfplugin6.rs");
}
