//! The engine through its interface, with no process and no protocol.

mod apply;
mod fixture;
mod host;
mod import;
mod plan;
mod read;
mod stored;
mod upgrade;
