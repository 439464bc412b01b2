//! Stands in for a DNS service, with a file for each record.

use std::fs;
use std::io::{self, ErrorKind};

pub struct Api;

pub struct Live {
    pub ttl: u32,
}

impl Api {
    pub async fn connect(token: &str) -> io::Result<Self> {
        if token.is_empty() {
            Err(ErrorKind::PermissionDenied.into())
        } else {
            Ok(Self)
        }
    }

    pub async fn create(&self, name: &str, ttl: u32) -> io::Result<String> {
        let id = format!("{name}.record");
        self.set_ttl(&id, ttl).await.map(|()| id)
    }

    pub async fn wait_until_live(&self, id: &str) -> io::Result<()> {
        fs::metadata(id).map(drop)
    }

    pub async fn find(&self, id: &str) -> io::Result<Option<Live>> {
        if !fs::exists(id)? {
            return Ok(None);
        }
        Ok(Some(Live {
            ttl: fs::read_to_string(id)?.parse().map_err(io::Error::other)?,
        }))
    }

    pub async fn set_ttl(&self, id: &str, ttl: u32) -> io::Result<()> {
        fs::write(id, ttl.to_string())
    }

    pub async fn delete(&self, id: &str) -> io::Result<()> {
        match fs::remove_file(id) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}
