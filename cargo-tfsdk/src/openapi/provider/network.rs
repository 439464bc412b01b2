//! The arguments that every generated provider has for its connections.

use super::Provider;
use super::code::{field, secret_of};
use proc_macro2::TokenStream;
use quote::quote;
use std::time::Duration;
use tfsdk_model::{Integer, Type};
use tfsdk_rest::ClientBuilder;

/// Their names, which a login's arguments may have displaced.
#[derive(Default)]
pub(super) struct Arguments {
    pub(super) timeout: String,
    pub(super) rate: String,
    authority: String,
    certificate: String,
    key: String,
    server_name: String,
    insecure: String,
}

impl Provider {
    pub(super) fn add_network_arguments(&mut self) {
        self.network = Arguments {
            timeout: self.add_count(
                "request_timeout",
                "The seconds that one attempt at a request may take. The default is 60.",
            ),
            rate: self.add_count(
                "requests_per_second",
                "The most requests to send in a second. By default there is no limit.",
            ),
            authority: self.add_text(
                "ca_certificate",
                "Certificates to trust beside the system's, as PEM text.",
            ),
            certificate: self.add_text(
                "client_certificate",
                "A certificate to show the server, as PEM text.",
            ),
            key: self.add_secret("client_key", "The key of that certificate, as PEM text."),
            server_name: self.add_text(
                "tls_server_name",
                "The name that the server's certificate must have, if not the one in the endpoint.",
            ),
            insecure: self.add_flag(
                "skip_tls_verification",
                "Trusts any server, so that anyone on the way can read the credentials.",
            ),
        };
    }

    fn add_count(&mut self, wish: &str, doc: &str) -> String {
        let field = self.add_setting(wish, doc);
        field.ty = Type::Integer(Integer::U32);
        field.tf.range.min = Some(1.into());
        field.name.clone()
    }

    fn add_flag(&mut self, wish: &str, doc: &str) -> String {
        let field = self.add_setting(wish, doc);
        field.ty = Type::Bool;
        field.name.clone()
    }
}

impl Arguments {
    /// As [`Self::statements`] do. `given` has the value of each of the provider's arguments.
    pub(super) fn apply(
        &self,
        mut client: ClientBuilder,
        given: &dyn Fn(&str) -> Option<String>,
    ) -> ClientBuilder {
        if let Some(seconds) = given(&self.timeout).and_then(|it| it.parse().ok()) {
            client = client.timeout(Duration::from_secs(seconds));
        }
        if let Some(pem) = given(&self.authority) {
            client = client.certificate_authority(&pem);
        }
        if let Some((pem, key)) = given(&self.certificate).zip(given(&self.key)) {
            client = client.client_certificate(&pem, &key);
        }
        if let Some(name) = given(&self.server_name) {
            client = client.server_name(&name);
        }
        client.skip_verification(given(&self.insecure).is_some_and(|it| it == "true"))
    }
    /// That give them to `client`.
    pub(super) fn statements(&self) -> TokenStream {
        let [timeout, rate, authority, certificate, server_name, insecure] = [
            &self.timeout,
            &self.rate,
            &self.authority,
            &self.certificate,
            &self.server_name,
            &self.insecure,
        ]
        .map(|it| field(it));
        let key = secret_of(&self.certificate, &self.key);
        quote! {
            if let Some(seconds) = #timeout {
                client = client.timeout(Duration::from_secs(seconds.into()));
            }
            if let Some(requests) = #rate {
                client = client.rate_limit(requests, Duration::from_secs(1));
            }
            if let Some(pem) = &#authority {
                client = client.certificate_authority(pem);
            }
            if let Some(pem) = &#certificate {
                #key
                client = client.client_certificate(pem, secret);
            }
            if let Some(name) = &#server_name {
                client = client.server_name(name);
            }
            client = client.skip_verification(#insecure == Some(true));
        }
    }
}
