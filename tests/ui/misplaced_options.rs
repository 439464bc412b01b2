use tfsdk::prelude::*;

#[derive(Object)]
enum Source {
    #[tf(env = "ACME_PATH")]
    Path(String),
    Url(String),
}

#[derive(Object)]
struct Upload {
    #[tf(flatten, rename = "origin")]
    source: Source,
    #[tf(private, length(max = 8))]
    etag: String,
}

#[derive(Object)]
struct Limit {
    size: u32,
}

#[derive(Object)]
struct Contradictions {
    #[tf(required, optional)]
    zone: Computed<String>,
    #[tf(optional, default = 1)]
    ttl: Computed<u32>,
    #[tf(block, default)]
    limits: Vec<Limit>,
    #[tf(block, sensitive)]
    quota: Limit,
    #[tf(identity, sensitive)]
    token: String,
}

fn main() {}
