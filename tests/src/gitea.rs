//! A real Gitea on loopback, which calls nobody.

use crate::host::tool;
use crate::wait_until;
use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

pub const VERSION: &str = "1.25.5";

pub struct Gitea {
    pub url: String,
    /// An administrator's.
    pub token: String,
    /// Ends the server and removes its folder once its input closes, as it does when this process ends.
    _keeper: Child,
}

impl Gitea {
    /// One for all the tests of a process, which keep apart by their names.
    pub fn shared() -> &'static Self {
        static SERVER: OnceLock<Gitea> = OnceLock::new();
        SERVER.get_or_init(Self::start)
    }

    fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let folder = prepare_folder(port);
        run(&folder, "migrate");
        run(
            &folder,
            "admin user create --admin --username root1 --password test-only-1 --email root1@example.com --must-change-password=false",
        );
        let token = run(
            &folder,
            "admin user generate-access-token --username root1 --scopes all --raw",
        );
        let keep = r#"./gitea --config app.ini web >web.log 2>&1 & read -r _; kill -9 $!; wait; rm -rf "$PWD""#;
        let mut keeper = shell(&folder, keep);
        let _keeper = keeper
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("Gitea answers", || is_healthy(port).unwrap_or_default());
        Self {
            url: format!("http://127.0.0.1:{port}"),
            token: token.trim().to_owned(),
            _keeper,
        }
    }
}

fn prepare_folder(port: u16) -> PathBuf {
    let folder = tempfile::TempDir::with_prefix("tfsdk-gitea-")
        .unwrap()
        .keep();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    // The cache may be closed to the user that it runs as.
    fs::copy(tool("gitea", VERSION), folder.join("gitea")).unwrap();
    let settings = format!(
        "WORK_PATH = {}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
DISABLE_GIT_HOOKS = false
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
",
        folder.display()
    );
    let file = folder.join("app.ini");
    fs::write(&file, settings).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o666)).unwrap();
    folder
}

/// Gitea refuses to run as root.
fn shell(folder: &Path, script: &str) -> Command {
    let is_root = folder.join("gitea").metadata().unwrap().uid() == 0;
    let mut command = Command::new(if is_root { "setpriv" } else { "env" });
    if is_root {
        command
            .args(["--reuid=65534", "--regid=65534", "--clear-groups"])
            .env("USER", "nobody");
    }
    command
        .args(["bash", "-c", script])
        .current_dir(folder)
        .env("HOME", folder);
    command
}

fn run(folder: &Path, arguments: &str) -> String {
    let output = shell(folder, &format!("./gitea --config app.ini {arguments}"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn is_healthy(port: u16) -> std::io::Result<bool> {
    let mut connection = TcpStream::connect(("127.0.0.1", port))?;
    connection.write_all(b"GET /api/healthz HTTP/1.0\r\n\r\n")?;
    let mut reply = String::new();
    connection.read_to_string(&mut reply)?;
    Ok(reply.contains(" 200 "))
}
