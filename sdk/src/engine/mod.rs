//! Every rule of Terraform's contract, in terms of values. It knows neither protobuf nor the author's
//! types, and is synchronous.
//!
//! There is one way in: [`Engine::answer`] takes the [`Request`] of an operation. Each operation has a
//! file, with its request, its reply and its rules.

// The way in.
mod call;
mod codec;
mod request;

// Operations.
pub(crate) mod action;
pub(crate) mod apply;
pub(crate) mod configure;
pub(crate) mod data_source;
pub(crate) mod describe;
pub(crate) mod ephemeral;
pub(crate) mod function;
pub(crate) mod generate;
pub(crate) mod import;
pub(crate) mod list;
#[cfg(feature = "fallback")]
pub(crate) mod login;
pub(crate) mod move_state;
pub(crate) mod plan;
mod plan_steps;
pub(crate) mod read;
pub(crate) mod upgrade;
pub(crate) mod validate;

// Rules that operations share.
mod alias;
mod breach;
mod clues;
mod desired;
mod environment;
mod identity;
mod instance;
mod keep_prior;
mod order;
mod private;
mod rename;
mod replace;
mod respell;
mod salvage;
mod session;
mod settle;
mod spelling;
mod unreadable;
mod unrecorded;

#[cfg(test)]
mod tests;

pub(crate) use call::Call;
pub(crate) use codec::{Encoded, RawState, too_large};
pub(crate) use instance::StoredInstance;
#[cfg(fuzzing)]
pub use private::reencode_private;
#[cfg(feature = "cli")]
pub(crate) use replace::forces_replacement;
pub(crate) use request::{Answer, ClientCapabilities, Request};

use crate::Protocol;
use crate::registry::provider::{Define, ProviderType};
use std::sync::OnceLock;

pub(crate) struct Engine {
    protocol: Protocol,
    define: Define,
    /// Defined by the first call, so that the handshake waits for none of the author's code.
    provider: OnceLock<ProviderType>,
    session: session::Session,
    leases: ephemeral::Leases,
    first_plan: order::FirstPlan,
    #[cfg(feature = "fallback")]
    passed_on: std::sync::Mutex<Option<login::PassedOnBlock>>,
}

impl Engine {
    pub(crate) fn new(protocol: Protocol, define: Define) -> Self {
        Self {
            protocol,
            define,
            provider: OnceLock::new(),
            session: session::Session::default(),
            leases: ephemeral::Leases::default(),
            first_plan: order::FirstPlan::default(),
            #[cfg(feature = "fallback")]
            passed_on: Default::default(),
        }
    }

    pub(crate) fn provider(&self) -> &ProviderType {
        self.provider.get_or_init(|| {
            let provider = (self.define)();
            #[cfg(feature = "cli")]
            let provider = provider.narrowed_for_test();
            provider
        })
    }
}
