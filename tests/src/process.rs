//! A provider process, launched as a host would launch it.

use crate::certificate::Credentials;
use crate::client::Client;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_rustls::rustls::{ClientConfig, RootCertStore, SupportedProtocolVersion};

pub const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub struct Process {
    pub child: Child,
    /// The fields of the handshake line.
    pub handshake: Vec<String>,
    /// Its working directory.
    pub scratch: TempDir,
    _stdout: BufReader<ChildStdout>,
}

/// With both protocols on offer, and no TLS.
pub fn command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command
        .env("TF_PLUGIN_MAGIC_COOKIE", COOKIE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
        .stdin(Stdio::null())
        // Being killed, as every `Process` is in the end, is reported there.
        .stderr(Stdio::null());
    command
}

/// Like [`command`], under `ulimit` with these arguments.
pub fn limited(program: impl AsRef<Path>, limit: &str) -> Command {
    let mut command = command("bash");
    command
        .args(["-c", r#"ulimit $0 && exec "$1""#, limit])
        .arg(program.as_ref());
    command
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut child = command
            .current_dir(&scratch)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdout, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut line).unwrap();
        Self {
            child,
            handshake: line.trim_end().split('|').map(str::to_owned).collect(),
            scratch,
            _stdout: stdout,
        }
    }

    pub fn socket(&self) -> PathBuf {
        self.handshake[3].clone().into()
    }

    async fn stream(&self) -> std::io::Result<Box<dyn Stream>> {
        Ok(match &*self.handshake[2] {
            "tcp" => Box::new(TcpStream::connect(&self.handshake[3]).await?),
            _ => Box::new(UnixStream::connect(self.socket()).await?),
        })
    }

    pub async fn connect(&self) -> Client {
        let stream = self.stream().await.unwrap();
        Client::over(stream, &self.handshake[1]).await.unwrap()
    }

    pub async fn connect_tls(
        &self,
        credentials: Option<Credentials>,
        version: &'static SupportedProtocolVersion,
    ) -> anyhow::Result<Client> {
        let mut roots = RootCertStore::empty();
        roots.add(BASE64_STANDARD_NO_PAD.decode(&self.handshake[5])?.into())?;
        #[allow(
            deprecated,
            reason = "the provider offers no post-quantum key exchange either"
        )]
        let builder = ClientConfig::builder_with_provider(
            tokio_rustls::rustls::crypto::ring::default_provider().into(),
        );
        let builder = builder
            .with_protocol_versions(&[version])?
            .with_root_certificates(roots);
        let mut config = match credentials {
            None => builder.with_no_client_auth(),
            Some(it) => {
                let key = CertifiedKey::new(vec![it.certificate.clone().into()], Arc::new(it));
                builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key)))
            }
        };
        config.alpn_protocols = vec![b"h2".to_vec()];
        let socket = self.stream().await?;
        Client::over(
            TlsConnector::from(Arc::new(config))
                .connect("localhost".try_into()?, socket)
                .await?,
            &self.handshake[1],
        )
        .await
    }

    fn proc_file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.child.id())).unwrap()
    }

    /// Linux only.
    pub fn peak_megabytes(&self) -> f64 {
        let status = self.proc_file("status");
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        kilobytes.unwrap().parse::<f64>().unwrap() / 1024.0
    }

    /// Of the threads that are alive. Linux only.
    pub fn cpu_seconds(&self) -> f64 {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let stats = threads.filter_map(|thread| {
            std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()
        });
        stats
            .filter_map(|stat| stat.split(' ').next()?.parse::<f64>().ok())
            .sum::<f64>()
            / 1e9
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            // Only a host's Shutdown ends it in good order.
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
        if let [_, _, network, socket, ..] = &self.handshake[..]
            && network == "unix"
        {
            let socket = self.scratch.path().join(socket);
            let _ = std::fs::remove_file(&socket);
            if socket.ends_with("socket") {
                let _ = std::fs::remove_dir(socket.with_file_name(""));
            }
        }
    }
}
