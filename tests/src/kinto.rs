//! A real Kinto on loopback, which keeps its objects in memory and calls nobody.

use crate::{checkout, wait_until};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// Any user and password make an account of their own.
pub struct Kinto {
    /// Of its API.
    pub url: String,
    server: Child,
    _folder: TempDir,
}

impl Kinto {
    pub fn start() -> Self {
        let found = Command::new(checkout().join("scripts/get-kinto"))
            .output()
            .unwrap();
        assert!(found.status.success(), "{found:?}");
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("kinto.ini"), settings(port)).unwrap();
        let server = Command::new(String::from_utf8(found.stdout).unwrap().trim())
            .args(["start", "--ini", "kinto.ini"])
            .current_dir(&folder)
            .env("HOME", folder.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let kinto = Self {
            url: format!("http://127.0.0.1:{port}/v1"),
            server,
            _folder: folder,
        };
        wait_until("Kinto answers", || {
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        kinto
    }
}

impl Drop for Kinto {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn settings(port: u16) -> String {
    format!(
        "[server:main]
use = egg:waitress#main
host = 127.0.0.1
port = {port}
[app:main]
use = egg:kinto
kinto.storage_backend = kinto.core.storage.memory
kinto.cache_backend = kinto.core.cache.memory
kinto.permission_backend = kinto.core.permission.memory
kinto.userid_hmac_secret = test-only
kinto.bucket_create_principals = system.Authenticated
multiauth.policies = basicauth
"
    )
}
