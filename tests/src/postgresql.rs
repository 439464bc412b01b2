//! A real PostgreSQL on loopback, with a superuser `postgres` who needs no password.

use crate::{checkout, wait_until};
use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use tempfile::TempDir;

const SERVE: &str = r#"
"$0/initdb" --no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale data || exit
"$0/postgres" -D data -F -h 127.0.0.1 -p "$1" -k '' &
read -r _
kill -QUIT $!
wait
"#;

pub struct Postgresql {
    pub port: u16,
    pub psql: PathBuf,
    /// Ends the server once its input closes, as it does when this process ends.
    keeper: Child,
    _folder: TempDir,
}

impl Postgresql {
    pub fn start() -> Self {
        let found = Command::new(checkout().join("scripts/get-postgresql"))
            .output()
            .unwrap();
        assert!(found.status.success(), "{found:?}");
        let programs = PathBuf::from(String::from_utf8(found.stdout).unwrap().trim_end());
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let folder = TempDir::with_prefix("tfsdk-postgresql-").unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();

        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let mut command = Command::new(if is_root { "setpriv" } else { "env" });
        // It refuses to run as root.
        if is_root {
            command.args(["--reuid=65534", "--regid=65534", "--clear-groups"]);
        }
        command
            .args(["bash", "-c", SERVE])
            .arg(&programs)
            .arg(port.to_string())
            .current_dir(&folder);
        let keeper = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self {
            port,
            psql: programs.join("psql"),
            keeper,
            _folder: folder,
        };
        wait_until("PostgreSQL answers", || {
            server.run("select 1").status.success()
        });
        server
    }

    /// The rows, with `|` between their columns.
    #[track_caller]
    pub fn query(&self, sql: &str) -> String {
        let output = self.run(sql);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout)
            .unwrap()
            .trim_end()
            .to_owned()
    }

    fn run(&self, sql: &str) -> Output {
        let server = format!("postgresql://postgres@127.0.0.1:{}", self.port);
        Command::new(&self.psql)
            .args(["-XAt", "-c", sql, &server])
            .output()
            .unwrap()
    }
}

impl Drop for Postgresql {
    fn drop(&mut self) {
        // That closes its input first.
        let _ = self.keeper.wait();
    }
}
