//! Another provider, launched and called as a host would. It knows no Terraform message.

mod channel;
mod guard;
mod handshake;
mod output;
mod process;

pub(crate) use output::Echo;

use crate::tls::ClientIdentity;
use crate::{Error, Protocol, Result};
use bytes::Bytes;
use channel::{Channel, Fault, Replies};
use handshake::Handshake;
use process::Process;
use std::path::PathBuf;
use std::time::Duration;
use tokio::io::BufReader;
use tokio::process::ChildStdout;
use tokio::time::timeout;
use tonic::Code;

/// As long as a host waits.
const START_LIMIT: Duration = Duration::from_secs(60);
/// How long after its connection or its output closes a dying process may take to be gone.
const DYING: Duration = Duration::from_secs(2);
/// The host kills this process two seconds after Shutdown, and both of these must fit.
const SHUTDOWN_LIMIT: Duration = Duration::from_millis(1500);
const KILL_LIMIT: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) binary: PathBuf,
    pub(crate) echo: Echo,
}

/// A method's name in each protocol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MethodName {
    pub(crate) five: &'static str,
    pub(crate) six: &'static str,
}

impl MethodName {
    fn path(self, protocol: Protocol) -> String {
        match protocol {
            Protocol::V5 => format!("tfplugin5.Provider/{}", self.five),
            Protocol::V6 => format!("tfplugin6.Provider/{}", self.six),
        }
    }
}

pub(crate) struct Child {
    pub(crate) protocol: Protocol,
    binary: PathBuf,
    process: Process,
    channel: Channel,
}

impl Child {
    pub(crate) async fn launch(launch: &Launch) -> Result<Self> {
        Self::start(launch).await.map_err(|error| {
            let binary = launch.binary.display();
            Error::new("Cannot start the fallback provider").detail(format!("{binary}: {error}"))
        })
    }

    async fn start(launch: &Launch) -> Result<Self> {
        let identity = ClientIdentity::new()?;
        let (process, stdout) = Process::start(launch, &identity.pem())?;
        let connected = timeout(START_LIMIT, connect(stdout, identity, &process)).await;
        let silent = || format!("it is not a provider: no handshake came within {START_LIMIT:?}");
        let (protocol, channel) = match connected.unwrap_or_else(|_| Err(silent().into())) {
            Ok(connected) => connected,
            Err(error) => {
                process.kill();
                process.ending_within(KILL_LIMIT).await;
                return Err(error);
            }
        };
        let stdio = channel.call("plugin.GRPCStdio/StreamStdio", &[]);
        tokio::spawn(output::echo_stream(stdio, launch.echo));
        Ok(Self {
            protocol,
            binary: launch.binary.clone(),
            process,
            channel,
        })
    }

    /// A call with one reply.
    pub(crate) async fn call(&self, method: MethodName, message: &[u8]) -> Result<Bytes> {
        match self.only_reply(method, message).await {
            Ok(reply) => Ok(reply),
            Err(fault) => Err(self.explain(method, fault).await),
        }
    }

    /// `None` if the provider is older than the method.
    pub(crate) async fn call_if_served(
        &self,
        method: MethodName,
        message: &[u8],
    ) -> Result<Option<Bytes>> {
        match self.only_reply(method, message).await {
            Ok(reply) => Ok(Some(reply)),
            Err(Fault::Status(status)) if status.code() == Code::Unimplemented => Ok(None),
            Err(fault) => Err(self.explain(method, fault).await),
        }
    }

    /// A call with any number of replies. Dropping the future cancels it.
    pub(crate) async fn stream(
        &self,
        method: MethodName,
        message: &[u8],
        events: &tokio::sync::mpsc::Sender<Vec<u8>>,
    ) -> Result<()> {
        let relayed = async {
            let mut replies = self.replies(method, message).await?;
            while let Some(event) = replies.next().await? {
                // The host may have stopped listening.
                let _ = events.send(event.into()).await;
            }
            Ok(())
        };
        match relayed.await {
            Ok(()) => Ok(()),
            Err(fault) => Err(self.explain(method, fault).await),
        }
    }

    /// Returns when the process has ended.
    pub(crate) async fn shut_down(&self) {
        // A Go provider exits without answering.
        tokio::spawn(self.channel.call("plugin.GRPCController/Shutdown", &[]));
        if self.process.ending_within(SHUTDOWN_LIMIT).await.is_none() {
            self.process.kill();
            self.process.ending_within(KILL_LIMIT).await;
        }
    }

    async fn replies(&self, method: MethodName, message: &[u8]) -> Result<Replies, Fault> {
        let path = method.path(self.protocol);
        self.channel.call(&path, message).await
    }

    async fn only_reply(&self, method: MethodName, message: &[u8]) -> Result<Bytes, Fault> {
        let mut replies = self.replies(method, message).await?;
        let reply = replies.next().await?;
        match (reply, replies.next().await?) {
            (Some(reply), None) => Ok(reply),
            _ => Err(Fault::Broken("it did not send exactly one reply".into())),
        }
    }

    async fn explain(&self, method: MethodName, fault: Fault) -> Error {
        let binary = self.binary.display();
        let method = method.six;
        let reason = match fault {
            Fault::Status(status) if status.code() == Code::Unimplemented => {
                return Error::new("The fallback provider does not support this")
                    .detail(format!("{binary} does not serve {method}."));
            }
            Fault::Status(status) => status.message().to_owned(),
            Fault::Broken(reason) => match self.process.ending_within(DYING).await {
                None => reason,
                Some(ending) => {
                    let status = ending.status;
                    return Error::new("The fallback provider crashed")
                        .detail(format!(
                            "{binary} ended ({status}) before it answered {method}."
                        ))
                        .detail(ending.last_words.cause.unwrap_or_default());
                }
            },
        };
        Error::new("The fallback provider failed")
            .detail(format!("{binary} did not answer {method}: {reason}"))
    }
}

async fn connect(
    stdout: ChildStdout,
    identity: ClientIdentity,
    process: &Process,
) -> Result<(Protocol, Channel)> {
    let mut stdout = BufReader::new(stdout);
    let Some(handshake) = Handshake::read(&mut stdout).await? else {
        return Err(ended_early(process).await.into());
    };
    // A host discards the rest too.
    tokio::spawn(async move { tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await });
    let socket = handshake.address.connect().await?;
    let secured = identity.connect(socket, handshake.certificate).await?;
    handshake.address.unlink();
    Ok((handshake.protocol, Channel::over(secured).await?))
}

async fn ended_early(process: &Process) -> String {
    let Some(ending) = process.ending_within(DYING).await else {
        return "it is not a provider: it closed its output without a handshake".to_owned();
    };
    let status = ending.status;
    let words = ending.last_words;
    let said = words
        .cause
        .unwrap_or_else(|| Vec::from(words.lines).join("\n"));
    let report = format!(
        "it is not a provider, or cannot run here: it ended ({status}) without a handshake\n{said}"
    );
    report.trim_end().to_owned()
}
