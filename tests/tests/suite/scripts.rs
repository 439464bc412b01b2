//! `scripts/get-tool` on a machine with no conda, against a loopback release site.

use sha2::{Digest, Sha256};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Output};
use std::{env, fs, thread};
use tempfile::TempDir;
use tfsdk_tests::{assert_contains, checkout};

const NEEDED: &str =
    "bash env uname tr mkdir mktemp rm curl awk sha256sum shasum cut unzip find install mv";

/// A zip of one stored file. Its CRC is that of `PROGRAM`.
fn archive(name: &str) -> Vec<u8> {
    const PROGRAM: &[u8] = b"#!/bin/sh\necho from the maker\n";
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let crc = !PROGRAM
        .iter()
        .fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(*byte), step));
    let (size, name_length) = (
        (PROGRAM.len() as u32).to_le_bytes(),
        (name.len() as u32).to_le_bytes(),
    );
    let header = [
        &[10, 0, 0, 0, 0, 0, 0, 0, 33, 0],
        &crc.to_le_bytes()[..],
        &size,
        &size,
        &name_length,
    ]
    .concat();
    let file = [b"PK\x03\x04", &header[..], name.as_bytes(), PROGRAM].concat();
    let index = [
        b"PK\x01\x02\x0a\x00",
        &header[..],
        &[0; 14],
        name.as_bytes(),
    ]
    .concat();
    let end = [
        &b"PK\x05\x06\0\0\0\0\x01\0\x01\0"[..],
        &(index.len() as u32).to_le_bytes(),
        &(file.len() as u32).to_le_bytes(),
        &[0, 0],
    ]
    .concat();
    [file, index, end].concat()
}

fn get_tool(name: &'static str, is_tampered: bool) -> (Output, TempDir) {
    let (scratch, site) = (
        TempDir::new().unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let url = format!("http://{}", site.local_addr().unwrap());
    thread::spawn(move || {
        let mut archive_name = String::new();
        for mut connection in site.incoming().take(2).map(Result::unwrap) {
            let request: Vec<_> = BufReader::new(&connection)
                .lines()
                .map(Result::unwrap)
                .take_while(|it| !it.is_empty())
                .collect();
            let file = request[0].split([' ', '/']).nth(2).unwrap();
            let body = if file == format!("{name}_1.2.3_SHA256SUMS") {
                let sum: String = Sha256::digest(archive(name))
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect();
                format!("{}  other.zip\n{sum}  {archive_name}\n", "0".repeat(64)).into_bytes()
            } else {
                archive_name = file.to_owned();
                archive(if is_tampered { "evil" } else { name })
            };
            write!(
                connection,
                "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                body.len()
            )
            .unwrap();
            connection.write_all(&body).unwrap();
        }
    });
    let path = scratch.path().join("bin");
    fs::create_dir(&path).unwrap();
    for program in NEEDED.split(' ') {
        let found = env::split_paths(&env::var_os("PATH").unwrap())
            .map(|it| it.join(program))
            .find(|it| it.is_file());
        found
            .into_iter()
            .for_each(|found| std::os::unix::fs::symlink(found, path.join(program)).unwrap());
    }
    let mut command = Command::new(checkout().join("scripts/get-tool"));
    command
        .args([name, "1.2.3"])
        .env_clear()
        .env("PATH", path)
        .env("TFSDK_RELEASES_URL", url);
    (
        command
            .env("TFSDK_TOOLS", scratch.path().join("my tools"))
            .output()
            .unwrap(),
        scratch,
    )
}

#[test]
fn installs_the_makers_release() {
    for name in ["terraform", "tofu"] {
        let (output, _scratch) = get_tool(name, false);
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let program = String::from_utf8(output.stdout).unwrap();
        assert_eq!(
            Command::new(program.trim_end()).output().unwrap().stdout,
            b"from the maker\n"
        );
    }
}

#[test]
fn refuses_a_release_with_the_wrong_checksum() {
    let (output, scratch) = get_tool("terraform", true);
    assert!(!output.status.success());
    assert_contains(
        String::from_utf8_lossy(&output.stderr),
        "the checksum of terraform_1.2.3_",
    );
    assert!(
        !scratch
            .path()
            .join("my tools/terraform-1.2.3/terraform")
            .exists()
    );
}
