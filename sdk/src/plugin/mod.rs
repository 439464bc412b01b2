//! The provider as a child process: handshake, socket, TLS, logs, and when to exit.

mod connection;
mod lifetime;
mod listener;
mod log;
#[cfg(unix)]
mod output;
mod service;

use crate::registry::provider::Define;
use crate::rpc::COOKIE;
use crate::run::HANDLER_STACK_BYTES;
use crate::{Error, Protocol, Result, ResultExt, tls};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};
use listener::Listener;
use service::Service;
use std::env;
use std::io::Write;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::timeout;

/// How long the host gets to read the reply to Shutdown and hang up.
const FAREWELL: Duration = Duration::from_millis(100);

/// A provider, before any of its code has run.
#[derive(Clone, Copy)]
pub(crate) struct Plugin {
    pub(crate) name: &'static str,
    pub(crate) source: &'static str,
    pub(crate) version: &'static str,
    pub(crate) protocol: Option<Protocol>,
    #[cfg(feature = "fallback")]
    pub(crate) fallback: Option<&'static str>,
    pub(crate) define: Define,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Launch {
    ByHost,
    /// By hand, for hosts to attach to.
    ForDebugging,
}

pub(crate) fn is_launched_by_host() -> bool {
    env::var_os("TF_PLUGIN_MAGIC_COOKIE").is_some_and(|cookie| cookie == COOKIE)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// For whole lines, which the host reads from stderr.
fn write_to_host(lines: &str) {
    #[cfg(unix)]
    if output::write_apart(lines) {
        return;
    }
    let _ = std::io::stderr().write_all(lines.as_bytes());
}

/// `versions` is like `5,6`. With none, any will do.
fn allows(versions: Option<&str>, protocol: Protocol) -> bool {
    versions.is_none_or(|list| {
        list.split(',')
            .any(|version| version.trim().parse() == Ok(protocol as u8))
    })
}

impl Plugin {
    pub(crate) fn serve(self, launch: Launch) -> Result<()> {
        crate::run::panic::install_hook(write_to_host);
        log::install(launch);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(HANDLER_STACK_BYTES)
            .build()
            .summary("Cannot start the async runtime")?;
        let outcome = runtime.block_on(self.listen(launch));
        // Dropping it would wait for handlers that are blocked.
        runtime.shutdown_background();
        outcome
    }

    fn negotiate(self, launch: Launch) -> Result<Protocol> {
        let offered = variable("PLUGIN_PROTOCOL_VERSIONS").filter(|_| launch == Launch::ByHost);
        let pinned = self.protocol.map(|pinned| (pinned as u8).to_string());
        let wanted = pinned.or_else(|| variable("TFSDK_PROTOCOL"));
        for protocol in [Protocol::V6, Protocol::V5] {
            if allows(offered.as_deref(), protocol) && allows(wanted.as_deref(), protocol) {
                return Ok(protocol);
            }
        }
        Err(Error::new("No protocol in common").detail(format!(
            "this provider speaks version {}, and Terraform offers {}. Protocol 5 needs Terraform 0.12, and \
             protocol 6 Terraform 1.0.",
            wanted.as_deref().unwrap_or("5 or 6"),
            offered.as_deref().unwrap_or("5 or 6"),
        )))
    }

    async fn listen(self, launch: Launch) -> Result<()> {
        let protocol = self.negotiate(launch)?;
        let host_certificate = variable("PLUGIN_CLIENT_CERT").filter(|_| launch == Launch::ByHost);
        let tls = host_certificate
            .map(|pem| tls::Identity::trusting(&pem))
            .transpose()
            .summary("Cannot set up TLS")?;
        let ended = lifetime::watch(launch).summary("Cannot handle signals")?;
        let listener = Listener::bind()?;
        let (network, address) = (listener.network(), listener.address());
        let announcement = match launch {
            Launch::ByHost => {
                let certificate = tls
                    .as_ref()
                    .map(|tls| BASE64_STANDARD_NO_PAD.encode(&tls.certificate));
                format!(
                    "1|{}|{network}|{address}|grpc|{}",
                    protocol as u8,
                    certificate.unwrap_or_default()
                )
            }
            Launch::ForDebugging => self.reattach_instructions(protocol, network, address),
        };
        writeln!(std::io::stdout(), "{announcement}").summary("Cannot write the handshake")?;
        // A provider that prints little works as well without the relay.
        #[cfg(unix)]
        let _output = (launch == Launch::ByHost).then(|| {
            output::Redirection::start()
                .inspect_err(|error| tracing::warn!("cannot relay output: {error}"))
        });
        tracing::debug!(
            tf_protocol = protocol as u8,
            network,
            tls = tls.is_some(),
            "serving {} {}",
            self.source,
            self.version
        );

        let service = Service::new(self, protocol, launch);
        let connections = watch::Sender::new(());
        let accept = async {
            loop {
                let (connection, counted) = (listener.accept().await, connections.subscribe());
                let served = connection::serve(
                    connection,
                    tls.as_ref().map(|tls| tls.acceptor.clone()),
                    service.clone(),
                );
                tokio::spawn(async move {
                    served.await;
                    drop(counted);
                });
            }
        };
        tokio::select! {
            () = accept => {}
            () = ended => {}
            () = service.server.shutdown_requested.cancelled(), if launch == Launch::ByHost => {
                let _ = timeout(FAREWELL, connections.closed()).await;
            }
        }
        drop(listener);
        service.close().await;
        Ok(())
    }

    fn reattach_instructions(self, protocol: Protocol, network: &str, address: &str) -> String {
        let config = serde_json::json!({self.source: {
            "Protocol": "grpc",
            "ProtocolVersion": protocol as u8,
            "Pid": std::process::id(),
            "Test": true,
            "Addr": {"Network": network, "String": address},
        }});
        // Escaped in JSON, so that it needs no further quoting in any shell.
        let config = config.to_string().replace('\'', "\\u0027");
        format!(
            "Serving until interrupted. Run Terraform or OpenTofu with:\n\nTF_REATTACH_PROVIDERS='{config}'\n"
        )
    }
}
