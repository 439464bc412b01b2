//! The one server that experiments talk to. Every request passes here, to be checked, paced and noted.
//!
//! The operations wait for seconds before they believe that a write had no effect, which is what most
//! experiments find. So they run on a clock of their own, of which only a part passes for real.

use super::repeats::{Repeats, Trust};
use crate::openapi::Detail;
use crate::openapi::preview::StandIn;
use anyhow::{Result, bail};
use serde_json::Value as Json;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tfsdk::tooling::{Caller, InProcess, TestContext};
use tfsdk_rest::{Client, ClientBuilder, Method, NoReply, Sending, Transport, http};
use tokio::runtime::{Builder, Runtime};
use tokio::time::Instant;

const MOST_REQUESTS: usize = 500_000;
const REQUESTS_PER_SECOND: u32 = 500;
/// The part of each wait that really passes, while the server is not known to lag.
const HASTE: u32 = 200;
/// Long enough to see whether reads lag behind writes, or a value changes by itself.
const PAUSE: Duration = Duration::from_millis(700);

type Request = http::Request<Vec<u8>>;
type Outcome = Result<http::Response<Vec<u8>>, NoReply>;

#[derive(Clone)]
pub(super) struct Exchange {
    pub(super) method: Method,
    pub(super) path: String,
    pub(super) status: u16,
    /// Text, if it is no JSON.
    pub(super) reply: Json,
}

#[derive(Default)]
struct Traffic {
    exchanges: Vec<Exchange>,
    repeats: Repeats,
    count: usize,
    last_reply: Option<Instant>,
    /// Whether the last reply has asked for a wait.
    is_busy: bool,
    is_lagging: bool,
    /// Whether an object has been seen to leave a pending status.
    has_statuses: bool,
}

pub(super) struct Sandbox {
    pub(super) client: Client,
    clock: Arc<Runtime>,
    traffic: Arc<Mutex<Traffic>>,
    is_interrupted: Arc<AtomicBool>,
}

impl Sandbox {
    pub(super) fn new(
        builder: ClientBuilder,
        url: &str,
        rate: Option<u32>,
        detail: Detail,
    ) -> Result<Self> {
        let gap = Duration::from_secs(1) / rate.unwrap_or(REQUESTS_PER_SECOND);
        let Some(host) = url
            .trim()
            .parse::<http::Uri>()
            .ok()
            .and_then(|it| it.authority().cloned())
        else {
            bail!("`--sandbox` must be a URL, such as http://localhost:3000");
        };
        let (traffic, is_interrupted) = (
            Arc::<Mutex<Traffic>>::default(),
            Arc::<AtomicBool>::default(),
        );
        let (noted, interrupted) = (traffic.clone(), is_interrupted.clone());
        let builder = builder.wrap_transport(move |network| Gate {
            host,
            detail,
            traffic: noted,
            network: carry(network, gap, interrupted),
        });
        Ok(Self {
            client: builder.build().map_err(|it| anyhow::anyhow!("{it}"))?,
            clock: Builder::new_current_thread()
                .enable_time()
                .start_paused(true)
                .build()?
                .into(),
            traffic,
            is_interrupted,
        })
    }

    fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(|it| it.into_inner())
    }

    /// Asked between experiments, so that cleaning up is never stopped.
    pub(super) fn may_go_on(&self) -> Result<()> {
        if self.is_interrupted.load(Relaxed) {
            bail!("interrupted");
        }
        if self.traffic().count > MOST_REQUESTS {
            bail!(
                "it has made its limit of {MOST_REQUESTS} requests; choose fewer resources with `only`"
            );
        }
        Ok(())
    }

    pub(super) fn trust_reads(&self, trust: Trust) {
        self.traffic().repeats.trust = trust;
    }

    /// In real time.
    pub(super) fn pause(&self) {
        self.sleep(PAUSE);
    }

    pub(super) fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
        self.forget_reads();
    }

    pub(super) fn forget_reads(&self) {
        self.traffic().repeats.forget();
    }

    /// From here on, waits pass in full. Returns whether that is new.
    pub(super) fn be_patient(&self) -> bool {
        !std::mem::replace(&mut self.traffic().is_lagging, true)
    }

    /// From here on, a wait for a pending object passes in full.
    pub(super) fn heed_statuses(&self) {
        self.traffic().has_statuses = true;
    }

    /// Up to `most` pages of a list, as the provider would fetch them. `None` if that fails.
    pub(super) fn pages(
        &self,
        mut pages: tfsdk_rest::Pages,
        most: usize,
    ) -> Option<Vec<Vec<Json>>> {
        let (_timers, mut all) = (self.clock.enter(), Vec::new());
        let cx = TestContext::<StandIn>::new(self.client.clone());
        while all.len() < most {
            match self.clock.block_on(pages.next(&cx)).ok()? {
                Some(page) => all.push(page),
                None => break,
            }
        }
        Some(all)
    }

    /// Those since this was last called.
    pub(super) fn take_exchanges(&self) -> Vec<Exchange> {
        std::mem::take(&mut self.traffic().exchanges)
    }

    pub(super) fn call<T>(
        &self,
        provider: &InProcess,
        ask: impl FnOnce(&mut Caller<'_>) -> T,
    ) -> T {
        let (_timers, clock) = (self.clock.enter(), self.clock.clone());
        ask(&mut provider.caller_on(move |handler| clock.block_on(handler)))
    }

    /// Each `{…}` of the path takes the next of `parameters`.
    pub(super) fn request(
        &self,
        method: Method,
        path: &str,
        parameters: &[String],
    ) -> Option<tfsdk_rest::Request> {
        let parameters = Vec::from_iter(parameters.iter().map(|it| it as &dyn std::fmt::Display));
        self.client.request(method, path, &parameters).ok()
    }

    /// `None` if there is no reply.
    pub(super) fn ask(
        &self,
        method: Method,
        path: &str,
        parameters: &[String],
    ) -> Option<Exchange> {
        let request = self.request(method, path, parameters)?;
        let (_timers, earlier) = (self.clock.enter(), self.traffic().exchanges.len());
        let cx = TestContext::<StandIn>::new(self.client.clone());
        let _ = self.clock.block_on(request.send(&cx));
        self.traffic().exchanges.split_off(earlier).pop()
    }

    /// The body of a GET that succeeds.
    pub(super) fn get(&self, path: &str, parameters: &[String]) -> Option<Json> {
        self.ask(Method::GET, path, parameters)
            .filter(Exchange::is_success)
            .map(|it| it.reply)
    }
}

impl Exchange {
    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

/// The network needs a real clock, and so a thread of its own. That also hears Ctrl-C.
fn carry(
    network: Box<dyn Transport>,
    gap: Duration,
    is_interrupted: Arc<AtomicBool>,
) -> tokio::sync::mpsc::UnboundedSender<(Request, Sender<Outcome>)> {
    let (sender, mut requests) =
        tokio::sync::mpsc::unbounded_channel::<(Request, Sender<Outcome>)>();
    std::thread::spawn(move || {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .build()
            .expect("cannot start a runtime");
        runtime.spawn(async move {
            while tokio::signal::ctrl_c().await.is_ok() && !is_interrupted.swap(true, Relaxed) {
                eprintln!("Cleaning up. Another Ctrl-C leaves that to the next run.");
            }
            std::process::exit(130);
        });
        runtime.block_on(async {
            let mut next_turn = tokio::time::Instant::now();
            while let Some((request, answer)) = requests.recv().await {
                tokio::time::sleep_until(next_turn).await;
                next_turn = tokio::time::Instant::now() + gap;
                let _ = answer.send(network.send(request).await);
            }
        });
    });
    sender
}

struct Gate {
    detail: Detail,
    host: http::uri::Authority,
    traffic: Arc<Mutex<Traffic>>,
    network: tokio::sync::mpsc::UnboundedSender<(Request, Sender<Outcome>)>,
}

impl Gate {
    fn pass(&self, mut request: Request) -> Outcome {
        if request.uri().authority() != Some(&self.host) {
            return Err(NoReply::Unsent(
                "experiments talk only to the sandbox".into(),
            ));
        }
        // Development servers write a reply in parts, which on a kept connection costs 40 ms each time.
        if request.uri().scheme_str() == Some("http") {
            request.headers_mut().insert(
                http::header::CONNECTION,
                http::HeaderValue::from_static("close"),
            );
        }
        let mut traffic = self.traffic.lock().unwrap_or_else(|it| it.into_inner());
        let waited = traffic
            .last_reply
            .map(|it| it.elapsed())
            .unwrap_or_default();
        std::thread::sleep(if traffic.is_lagging || traffic.is_busy {
            waited
        } else {
            waited / HASTE
        });
        if !waited.is_zero() || traffic.is_lagging || traffic.is_busy {
            traffic.repeats.forget();
        }
        let (method, path) = (request.method().clone(), request.uri().path().to_owned());
        let response = match traffic.repeats.recall(&request) {
            Some(response) => response,
            None => self.exchange(request, &mut traffic)?,
        };
        let (status, body) = (response.status().as_u16(), response.body());
        let reply =
            serde_json::from_slice(body).unwrap_or_else(|_| String::from_utf8_lossy(body).into());
        traffic.is_busy = matches!(status, 202 | 429 | 503)
            || response.headers().contains_key("retry-after")
            || (traffic.has_statuses && super::waiting::shows_pending(&reply));
        traffic.last_reply = Some(Instant::now());
        traffic.exchanges.push(Exchange {
            method,
            path,
            status,
            reply,
        });
        Ok(response)
    }

    fn exchange(&self, request: Request, traffic: &mut Traffic) -> Outcome {
        let (method, uri) = (request.method().clone(), request.uri().clone());
        let (answer, answered) = channel();
        let _ = self.network.send((request, answer));
        let outcome = answered.recv();
        let response = outcome
            .unwrap_or_else(|it| Err(NoReply::Unanswered(it.into())))
            .inspect_err(|_| traffic.repeats.forget())?;
        if matches!(self.detail, Detail::Full) {
            let (path, status) = (uri.path(), response.status().as_u16());
            super::announce(&format!("  {method} {path}: {status}"));
        }
        traffic.count += 1;
        traffic.repeats.note(&method, uri, &response);
        Ok(response)
    }
}

impl Transport for Gate {
    /// It blocks, so that the experiments' clock stands still meanwhile.
    fn send(&self, request: Request) -> Sending<'_> {
        Box::pin(async move { self.pass(request) })
    }
}
