//! The service that the provider manages: firewalls, in memory, on a loopback port that it prints.
//! Its token is `open-sesame`. Like a real API it assigns IDs, fills in defaults, pages its list,
//! takes a while to create, and limits the rate of requests.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

const PAGE_SIZE: usize = 2;
const TIME_TO_READY: Duration = Duration::from_millis(300);

struct Request {
    method: String,
    path: String,
    authorization: String,
    body: Value,
}

#[derive(Default)]
struct Service {
    /// By ID, each with the time of its creation.
    firewalls: BTreeMap<String, (Value, Instant)>,
    requests: u32,
    ids: u32,
}

impl Service {
    fn answer(&mut self, request: Request) -> (u16, Value) {
        if request.authorization != "Bearer open-sesame" {
            return (401, json!({"message": "the token is wrong"}));
        }
        self.requests += 1;
        if self.requests.is_multiple_of(7) {
            return (429, json!({"message": "slow down"}));
        }
        let method = request.method.as_str();
        if matches!(method, "POST" | "PUT") && !request.body["name"].is_string() {
            return (400, json!({"message": "a firewall needs a name"}));
        }
        let (path, page) = request
            .path
            .split_once("?page=")
            .unwrap_or((&request.path, "0"));
        match (method, path.strip_prefix("/firewalls/")) {
            ("POST", None) if path == "/firewalls" => (201, self.create(request.body)),
            ("GET", None) if path == "/firewalls" => (200, self.page(page.parse().unwrap_or(0))),
            (_, Some(id)) if !self.firewalls.contains_key(id) => {
                (404, json!({"message": "no such firewall"}))
            }
            ("GET", Some(id)) => (200, self.show(id)),
            ("PUT", Some(id)) => (200, self.store(id, request.body)),
            ("DELETE", Some(id)) => (200, json!(self.firewalls.remove(id).is_some())),
            _ => (404, json!({"message": "no such route"})),
        }
    }

    fn next_id(&mut self, prefix: &str) -> String {
        self.ids += 1;
        format!("{prefix}-{:04}", self.ids)
    }

    fn create(&mut self, firewall: Value) -> Value {
        let id = self.next_id("fw");
        let defaults = json!({"region": "north", "revision": 0});
        self.firewalls
            .insert(id.clone(), (defaults, Instant::now()));
        self.store(&id, firewall)
    }

    /// A rule keeps its ID for as long as it keeps its name.
    fn store(&mut self, id: &str, mut firewall: Value) -> Value {
        let (old, created) = self.firewalls[id].clone();
        let old_rules = rules_of(&old);
        let mut rules = rules_of(&firewall);
        for rule in &mut rules {
            rule["id"] = match old_rules.iter().find(|it| it["name"] == rule["name"]) {
                Some(same) => same["id"].clone(),
                None => self.next_id("rule").into(),
            };
        }
        if firewall["region"].is_null() {
            firewall["region"] = old["region"].clone();
        }
        firewall["rules"] = rules.into();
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

    fn page(&self, number: usize) -> Value {
        let ids = self.firewalls.keys().skip(number.saturating_mul(PAGE_SIZE));
        let next_page = (ids.len() > PAGE_SIZE).then(|| number + 1);
        let items: Value = ids.take(PAGE_SIZE).map(|id| self.show(id)).collect();
        json!({"items": items, "next_page": next_page})
    }
}

/// A list of `ports` is short for a rule that allows each.
fn rules_of(firewall: &Value) -> Vec<Value> {
    if let Some(rules) = firewall["rules"].as_array() {
        return rules.clone();
    }
    let ports = firewall["ports"].as_array().into_iter().flatten();
    let rule = |port| json!({"name": format!("port-{port}"), "port": port, "allow": true});
    ports.map(rule).collect()
}

/// Reads only as much of HTTP as the provider uses, which spares the crate a web framework.
fn receive(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines();
    let first_line = lines.next().transpose()?.unwrap_or_default();
    let mut headers = BTreeMap::new();
    for line in lines {
        let line = line?;
        let Some((name, value)) = line.split_once(':') else {
            break;
        };
        headers.insert(name.to_lowercase(), value.trim().to_owned());
    }
    let length = headers.get("content-length").and_then(|it| it.parse().ok());
    let body = io::read_to_string(reader.take(length.unwrap_or(0)))?;
    let mut words = first_line.split(' ').map(str::to_owned);
    Ok(Request {
        method: words.next().unwrap_or_default(),
        path: words.next().unwrap_or_default(),
        authorization: headers.remove("authorization").unwrap_or_default(),
        body: body.parse().unwrap_or_default(),
    })
}

fn serve(mut stream: TcpStream, service: &Mutex<Service>) -> io::Result<()> {
    let request = receive(&stream)?;
    let (status, body) = service.lock().unwrap().answer(request);
    let mut head = format!("HTTP/1.1 {status} \r\n");
    head += "content-type: application/json\r\nconnection: close\r\n";
    if status == 429 {
        head += "retry-after: 0\r\n";
    }
    stream.write_all(format!("{head}\r\n{body}").as_bytes())
}

fn main() -> io::Result<()> {
    let service = Arc::new(Mutex::new(Service::default()));
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("http://{}", listener.local_addr()?);
    loop {
        let (stream, _) = listener.accept()?;
        let service = Arc::clone(&service);
        thread::spawn(move || serve(stream, &service));
    }
}
