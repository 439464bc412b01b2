//! The line in which a provider says where it listens, and the socket that it names.

use crate::{Protocol, Result};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};
use std::net::SocketAddr;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::net::TcpStream;

/// A handshake has under 2 KiB, most of it the certificate.
const MAX_LINE_BYTES: u64 = 16 << 10;
const MAX_QUOTED_CHARACTERS: usize = 300;

pub(super) trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

pub(super) struct Handshake {
    pub(super) protocol: Protocol,
    pub(super) address: Address,
    pub(super) certificate: Vec<u8>,
}

pub(super) enum Address {
    #[cfg(unix)]
    Unix(std::path::PathBuf),
    Tcp(SocketAddr),
}

impl Handshake {
    /// `None` if the program closes its output without a word.
    pub(super) async fn read(stdout: &mut (impl AsyncBufRead + Unpin)) -> Result<Option<Self>> {
        let mut line = Vec::new();
        let mut limited = stdout.take(MAX_LINE_BYTES);
        if limited.read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        Self::parse(String::from_utf8_lossy(&line).trim()).map(Some)
    }

    fn parse(line: &str) -> Result<Self> {
        let fields: Vec<_> = line.split('|').collect();
        let ["1", version, network, address, ref rest @ ..] = fields[..] else {
            let start: String = line.chars().take(MAX_QUOTED_CHARACTERS).collect();
            return Err(format!(
                "it is not a provider: in place of a handshake it printed {start:?}"
            )
            .into());
        };
        let protocol = match version {
            "5" => Protocol::V5,
            "6" => Protocol::V6,
            _ => return Err(format!("it speaks protocol {version}, and not 5 or 6").into()),
        };
        let certificate = match rest {
            ["grpc", certificate, ..] if !certificate.is_empty() => certificate,
            _ => return Err("it does not offer gRPC with mutual TLS".into()),
        };
        Ok(Self {
            protocol,
            address: Address::parse(network, address)?,
            certificate: BASE64_STANDARD_NO_PAD
                .decode(certificate)
                .map_err(|_| "its certificate is not base64")?,
        })
    }
}

impl Address {
    fn parse(network: &str, address: &str) -> Result<Self> {
        match network {
            #[cfg(unix)]
            "unix" => Ok(Self::Unix(address.into())),
            "tcp" => Ok(Self::Tcp(address.parse()?)),
            _ => Err(format!("it listens on the unknown network {network:?}").into()),
        }
    }

    pub(super) async fn connect(&self) -> Result<Box<dyn Socket>> {
        match self {
            #[cfg(unix)]
            Self::Unix(path) => Ok(Box::new(tokio::net::UnixStream::connect(path).await?)),
            Self::Tcp(address) => {
                let stream = TcpStream::connect(address).await?;
                stream.set_nodelay(true)?;
                Ok(Box::new(stream))
            }
        }
    }

    /// There is only ever one connection, and a provider that is killed would leave the file behind.
    pub(super) fn unlink(&self) {
        #[cfg(unix)]
        if let Self::Unix(path) = self {
            let _ = std::fs::remove_file(path);
        }
    }
}
