//! Where the provider listens: a Unix socket in a private directory, or loopback TCP.

use super::variable;
use crate::{Result, ResultExt};
use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;

pub(super) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}
pub(super) type Connection = Box<dyn Duplex>;

pub(super) enum Listener {
    #[cfg(unix)]
    Unix(unix::Socket),
    Tcp(TcpListener, String),
}

impl Listener {
    pub(super) fn bind() -> Result<Self> {
        #[cfg(unix)]
        if variable("TFSDK_NETWORK").is_none_or(|network| network != "tcp") {
            return unix::Socket::bind().map(Self::Unix);
        }
        Self::bind_tcp().summary("Cannot listen on 127.0.0.1")
    }

    fn bind_tcp() -> io::Result<Self> {
        let port = |name| {
            variable(name)
                .and_then(|port| port.parse::<u16>().ok())
                .unwrap_or(0)
        };
        let addresses: Vec<_> = (port("PLUGIN_MIN_PORT")..=port("PLUGIN_MAX_PORT"))
            .map(|port| (Ipv4Addr::LOCALHOST, port).into())
            .collect();
        let listener = std::net::TcpListener::bind::<&[std::net::SocketAddr]>(&addresses)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?.to_string();
        Ok(Self::Tcp(TcpListener::from_std(listener)?, address))
    }

    pub(super) fn network(&self) -> &'static str {
        if matches!(self, Self::Tcp(..)) {
            "tcp"
        } else {
            "unix"
        }
    }

    pub(super) fn address(&self) -> &str {
        match self {
            #[cfg(unix)]
            Self::Unix(socket) => &socket.path,
            Self::Tcp(_, address) => address,
        }
    }

    /// Waits out failures, such as running short of descriptors.
    pub(super) async fn accept(&self) -> Connection {
        loop {
            let accepted: io::Result<Connection> = match self {
                #[cfg(unix)]
                Self::Unix(socket) => socket
                    .listener
                    .accept()
                    .await
                    .map(|(stream, _)| Box::new(stream) as _),
                Self::Tcp(listener, _) => (listener.accept().await).and_then(|(stream, _)| {
                    stream.set_nodelay(true).map(|()| Box::new(stream) as _)
                }),
            };
            match accepted {
                Ok(connection) => return connection,
                Err(error) => tracing::warn!("cannot accept a connection: {error}"),
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

#[cfg(unix)]
mod unix {
    use super::variable;
    use crate::{Error, Result};
    use std::hash::{BuildHasher, RandomState};
    use std::os::unix::fs::DirBuilderExt;
    use std::path::{Path, PathBuf};
    use std::{fs, io};
    use tokio::net::UnixListener;

    pub(in crate::plugin) struct Socket {
        pub(super) listener: UnixListener,
        pub(super) path: String,
        _directory: Directory,
    }

    struct Directory(PathBuf);

    impl Drop for Directory {
        fn drop(&mut self) {
            let _ = fs::remove_dir_all(&self.0);
        }
    }

    impl Socket {
        /// Takes the first parent that works: a socket's path may have only about 100 bytes.
        pub(super) fn bind() -> Result<Self> {
            let chosen = ["PLUGIN_UNIX_SOCKET_DIR", "TMPDIR"]
                .into_iter()
                .filter_map(variable);
            let mut failure =
                Error::new("Cannot make a socket; set TMPDIR to a short, writable directory");
            for parent in chosen.chain(["/tmp", "/var/tmp", "/dev/shm"].map(String::from)) {
                match Self::bind_under(Path::new(&parent)) {
                    Ok(socket) => return Ok(socket),
                    Err(error) => failure = failure.detail(format!("{parent}: {error}")),
                }
            }
            Err(failure)
        }

        fn bind_under(parent: &Path) -> io::Result<Self> {
            let directory = std::path::absolute(parent)?
                .join(format!("tfsdk-{:016x}", RandomState::new().hash_one(0)));
            let path = directory
                .join("socket")
                .to_str()
                .filter(|path| !path.contains(['|', '\n']))
                .map(str::to_owned);
            let path =
                path.ok_or_else(|| io::Error::other("the handshake line cannot carry this path"))?;
            fs::DirBuilder::new().mode(0o700).create(&directory)?;
            let directory = Directory(directory);
            Ok(Self {
                listener: UnixListener::bind(&path)?,
                path,
                _directory: directory,
            })
        }
    }
}
