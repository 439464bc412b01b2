//! The service that the provider manages: firewalls, in memory, on a loopback port that it prints.
//! It is as awkward as real ones are. Its token is `open-sesame`.

use axum::http::{StatusCode, request::Parts};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const PAGE_SIZE: usize = 2;
const TIME_TO_READY: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Service {
    firewalls: BTreeMap<String, (Value, Instant)>,
    requests: u32,
    ids: u32,
}

impl Service {
    fn next_id(&mut self, prefix: &str) -> String {
        self.ids += 1;
        format!("{prefix}-{:04}", self.ids)
    }

    /// Fills in defaults and ids. A rule keeps its id for as long as it keeps its name.
    fn store(&mut self, id: &str, mut firewall: Value) -> Value {
        let (old, created) = self
            .firewalls
            .remove(id)
            .unwrap_or((json!({"region": "north"}), Instant::now()));
        for rule in firewall["rules"].as_array_mut().into_iter().flatten() {
            let same = old["rules"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|it| it["name"] == rule["name"]);
            rule["id"] =
                same.map_or_else(|| self.next_id("rule").into(), |same| same["id"].clone());
        }
        if firewall["region"].is_null() {
            firewall["region"] = old["region"].clone();
        }
        firewall["id"] = id.into();
        firewall["revision"] = (old["revision"].as_u64().unwrap_or(0) + 1).into();
        self.firewalls.insert(id.into(), (firewall, created));
        self.show(id)
    }

    fn show(&self, id: &str) -> Value {
        let (mut firewall, created) = self.firewalls[id].clone();
        firewall["ready"] = (created.elapsed() > TIME_TO_READY).into();
        firewall
    }

    fn answer(&mut self, request: &Parts, body: Value) -> (u16, Value) {
        self.requests += 1;
        let is_let_in = request
            .headers
            .get("authorization")
            .is_some_and(|it| it == "Bearer open-sesame");
        let path = request
            .uri
            .path_and_query()
            .and_then(|it| it.as_str().strip_prefix("/firewalls"))
            .unwrap_or("/");
        match (
            request.method.as_str(),
            path.split_at_checked(1).unwrap_or_default(),
        ) {
            _ if !is_let_in => (401, json!("the token is wrong")),
            _ if self.requests.is_multiple_of(7) => (429, json!("slow down")),
            ("GET", _) if self.requests.is_multiple_of(5) => (500, json!("something broke")),
            ("POST" | "PUT", _) if !body["name"].is_string() => {
                (400, json!("a firewall needs a name"))
            }
            ("POST", ("", _)) => {
                let id = self.next_id("fw");
                (201, self.store(&id, body))
            }
            ("GET", ("?", query)) => {
                let page: usize = query.trim_start_matches("page=").parse().unwrap_or(0);
                let ids = self.firewalls.keys().skip(page.saturating_mul(PAGE_SIZE));
                let next_page = (ids.len() > PAGE_SIZE).then(|| page + 1);
                (
                    200,
                    json!({"items": ids.take(PAGE_SIZE).map(|id| self.show(id)).collect::<Value>(), "next_page": next_page}),
                )
            }
            (_, (_, id)) if !self.firewalls.contains_key(id) => (404, json!("no such firewall")),
            ("PUT", (_, id)) => (200, self.store(id, body)),
            ("DELETE", (_, id)) => (200, json!(self.firewalls.remove(id).is_some())),
            (_, (_, id)) => (200, self.show(id)),
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let service = Arc::new(Mutex::new(Service::default()));
    let answer = move |request: Parts, body: String| async move {
        let (status, body) = service
            .lock()
            .unwrap()
            .answer(&request, body.parse().unwrap_or_default());
        let wait = (status == 429).then_some([("retry-after", "0")]);
        (
            StatusCode::from_u16(status).unwrap(),
            wait,
            body.to_string(),
        )
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}", listener.local_addr()?);
    axum::serve(listener, axum::Router::new().fallback(answer)).await
}
