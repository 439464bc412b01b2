//! A real Consul on loopback, with ACLs, which keeps its data in memory and calls nobody.

use crate::host::tool;
use crate::wait_until;
use serde_json::json;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

pub struct Consul {
    /// With no scheme, as `CONSUL_HTTP_ADDR` usually has it.
    pub address: String,
    server: Child,
    _folder: TempDir,
}

impl Consul {
    /// It may do anything.
    pub const TOKEN: &str = "00000000-0000-4000-8000-00000000c0de";

    pub fn start() -> Self {
        let sockets = [(); 4].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [http, server, lan, wan] = sockets.map(|it| it.local_addr().unwrap().port());
        let settings = json!({
            "bind_addr": "127.0.0.1",
            "disable_update_check": true,
            "ports": {"http": http, "server": server, "serf_lan": lan, "serf_wan": wan, "dns": -1, "grpc": -1},
            "acl": {"enabled": true, "default_policy": "deny", "tokens": {"master": Self::TOKEN}},
        });
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("consul.json"), settings.to_string()).unwrap();
        let server = Command::new(tool("consul", "1.7.3"))
            .args(["agent", "-dev", "-config-file=consul.json"])
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let consul = Self {
            address: format!("127.0.0.1:{http}"),
            server,
            _folder: folder,
        };
        wait_until("Consul has its ACLs", || {
            consul.policies().contains("global-management")
        });
        consul
    }

    /// As its own client lists them.
    pub fn policies(&self) -> String {
        let mut list = Command::new(tool("consul", "1.7.3"));
        list.args(["acl", "policy", "list"]).envs(self.variables());
        String::from_utf8(list.output().unwrap().stdout).unwrap()
    }

    pub fn variables(&self) -> [(&'static str, &str); 2] {
        [
            ("CONSUL_HTTP_ADDR", &self.address),
            ("CONSUL_HTTP_TOKEN", Self::TOKEN),
        ]
    }
}

impl Drop for Consul {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
