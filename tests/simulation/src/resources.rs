//! The provider under test. Its resources share their fields, and between them have every option.

use std::collections::BTreeMap;
use tfsdk::prelude::*;
use tfsdk_rest::{Client, ClientBuilder, Json, Paging, Rest};

pub const API_TOKEN: &str = "the/client's+t0ken&é";
pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

#[provider(
    "sim",
    source = "tests/sim",
    resources(
        Plain, Named, Put, Overlaid, Listed, Secret, Batched, Frozen, Waited, Queued, Monitored,
        Formed, Entry, Line, Parted, Masked, Patched, Signed, Scheduled, Left, Right
    )
)]
pub struct Sim {
    pub url: String,
    /// A default tag.
    pub team: String,
    pub takes_idempotency_key: bool,
}

pub struct Session {
    client: Client,
    team: String,
}

impl AsRef<Client> for Session {
    fn as_ref(&self) -> &Client {
        &self.client
    }
}

impl Sim {
    pub fn session(self, adjust: impl FnOnce(ClientBuilder) -> ClientBuilder) -> Result<Session> {
        let mut builder = adjust(Client::builder(self.url)).basic("sim", API_TOKEN);
        if self.takes_idempotency_key {
            builder = builder.idempotency_header(IDEMPOTENCY_KEY);
        }
        Ok(Session {
            client: builder.build()?,
            team: self.team,
        })
    }
}

impl Configure for Sim {
    type Client = Session;

    async fn configure(self, _: &ConfigureContext) -> Result<Session> {
        self.session(|builder| builder)
    }
}

type Tags = BTreeMap<String, String>;

#[derive(Object)]
struct Basics {
    display_name: String,
    note: Option<String>,
    labels: Option<Tags>,
}

#[derive(Object)]
struct Fields {
    #[tf(flatten)]
    basics: Basics,
    size: Option<u32>,
    #[rest(create_only)]
    region: Option<String>,
    #[rest(update_only)]
    locked: Option<bool>,
    #[rest(name = "hook.url", to_wire = with_scheme, from_wire = without_scheme)]
    host: Option<String>,
    #[rest(name = "hook.format")]
    format: Option<String>,
    settings: Option<Settings>,
    rules: Option<Vec<Rule>>,
    #[tf(unreadable)]
    password: Sensitive<String>,
    key: WriteOnly<Option<String>>,
    #[rest(skip)]
    key_version: Option<u32>,
    #[tf(stable)]
    token: Computed<Sensitive<String>>,
    revision: Computed<u64>,
}

#[derive(Object)]
struct Settings {
    mode: String,
    #[rest(create_only)]
    tier: Option<String>,
    #[tf(unreadable)]
    pin: Option<Sensitive<String>>,
}

#[derive(Object)]
struct Rule {
    #[tf(key)]
    port: u32,
    comment: Option<String>,
}

fn with_scheme(host: Json) -> Json {
    format!("https://{}", host.as_str().unwrap_or_default()).into()
}

fn without_scheme(url: Json) -> Json {
    url.as_str()
        .map(|url| url.trim_start_matches("https://"))
        .into()
}

#[resource("sim_plain")]
#[rest(provider = Sim, path = "/zones/{zone}/plains/{id}", plan = Self::tag, list, data_source)]
struct Plain {
    zone: String,
    #[tf(flatten)]
    fields: Fields,
    #[rest(always)]
    tags_all: Computed<Tags>,
    id: Computed<String>,
}

impl Plain {
    async fn tag(plan: &mut Plan<Self>, cx: &PlanContext<Sim>) -> Result<()> {
        let team = cx.client().ok_or("no client")?.team.clone();
        plan.set(Self::fields().tags_all, [("team".into(), team)].into())
    }
}

#[resource("sim_named", identity(mutable))]
#[rest(provider = Sim, path = "/nameds/{name}", update = merge, clear = zero)]
struct Named {
    name: String,
    #[tf(flatten)]
    fields: Fields,
}

#[resource("sim_put")]
#[rest(provider = Sim, path = "/puts/{name}", create(method = PUT), update = replace, clear = omit)]
struct Put {
    name: String,
    #[tf(flatten)]
    fields: Fields,
}

#[resource("sim_overlaid")]
#[rest(
    provider = Sim,
    path = "/overlaids/{id}",
    update = overlay,
    envelope = "data",
    request_envelope = "data",
    case = camel,
    zero_is_unset
)]
struct Overlaid {
    #[tf(flatten)]
    fields: Fields,
    id: Computed<String>,
}

#[resource("sim_listed")]
#[rest(provider = Sim, path = "/zones/{zone}/listeds/{id}", read = from_list)]
struct Listed {
    zone: String,
    #[tf(flatten)]
    basics: Basics,
    id: Computed<String>,
}

#[resource("sim_secret")]
#[rest(
    provider = Sim,
    path = "/secrets/{name}",
    create(method = PUT),
    read = from_list,
    update = replace,
    list(hidden, paging = Paging::page("page"))
)]
struct Secret {
    name: String,
    #[tf(flatten)]
    fields: Fields,
}

#[resource("sim_batched")]
#[rest(provider = Sim, path = "/batcheds/{id}", batch, list(items = "items", paging = Paging::cursor("after", "cursor")))]
struct Batched {
    #[tf(flatten)]
    basics: Basics,
    id: Computed<String>,
}

#[resource("sim_frozen", never_updated)]
#[rest(provider = Sim, path = "/frozens/{id}", create(path = "/zones/{zone}/frozens", body(kind = "basic")))]
struct Frozen {
    zone: String,
    display_name: String,
    size: u32,
    id: Computed<String>,
}

/// The API keeps what is deleted.
#[resource("sim_waited")]
#[rest(
    provider = Sim,
    path = "/waiteds/{id}",
    read(with = Self::read_unless_deleted),
    wait(status = "status", ready("ready"), failed("broken"))
)]
struct Waited {
    #[tf(flatten)]
    basics: Basics,
    status: Computed<String>,
    id: Computed<String>,
}

impl Waited {
    async fn read_unless_deleted(self, cx: &Context<Sim>) -> Result<Option<Self>> {
        let found = self.rest_read(cx).await?;
        Ok(found.filter(|it| it.status.as_option().is_none_or(|it| it != "deleted")))
    }
}

#[resource("sim_queued")]
#[rest(
    provider = Sim,
    path = "/queueds/{id}",
    wait(operation = "/jobs/{id}", status = "status", ready("succeeded"), failed("failed"), result = "result")
)]
struct Queued {
    #[tf(flatten)]
    basics: Basics,
    id: Computed<String>,
}

#[resource("sim_monitored")]
#[rest(
    provider = Sim,
    path = "/monitoreds/{id}",
    wait(operation = header, status = "status", ready("succeeded"), failed("failed"), result = "result")
)]
struct Monitored {
    #[tf(flatten)]
    basics: Basics,
    id: Computed<String>,
}

#[resource("sim_formed")]
#[rest(provider = Sim, path = "/formeds/{name}", form, update(merge, method = POST), delete = forget)]
struct Formed {
    name: String,
    #[tf(flatten)]
    basics: Basics,
}

#[resource("sim_entry")]
#[rest(provider = Sim, path = "/books/{parent}#/entries/{name}")]
struct Entry {
    parent: String,
    name: String,
    #[tf(flatten)]
    basics: Basics,
}

#[resource("sim_line")]
#[rest(provider = Sim, path = "/pages/{parent}#/entries/{name}", update = json_patch)]
struct Line {
    parent: String,
    name: String,
    #[tf(flatten)]
    basics: Basics,
}

#[resource("sim_parted")]
#[rest(provider = Sim, path = "/parteds/{id}")]
struct Parted {
    display_name: String,
    #[rest(at = "/parteds/{id}/extra", method = PUT)]
    note: Option<String>,
    #[rest(at = "/parteds/{id}/members/{members}", read = "login")]
    members: Option<Set<String>>,
    id: Computed<String>,
}

#[resource("sim_masked")]
#[rest(provider = Sim, path = "/maskeds/{id}", update(merge, mask = "update_mask", body(revision = version)))]
struct Masked {
    #[tf(flatten)]
    fields: Fields,
    #[rest(name = "revision")]
    version: Computed<u64>,
    id: Computed<String>,
}

#[resource("sim_patched")]
#[rest(provider = Sim, path = "/patcheds/{id}", update = json_patch)]
struct Patched {
    #[tf(flatten)]
    fields: Fields,
    id: Computed<String>,
}

#[resource("sim_signed")]
#[rest(
    provider = Sim,
    path = "/signeds/{name}",
    gone(status(200, 400), at = "code", is("missing")),
    failed(at = "success", is(false))
)]
struct Signed {
    name: String,
    #[tf(flatten)]
    basics: Basics,
}

#[resource("sim_scheduled")]
#[rest(provider = Sim, path = "/scheduleds/{id}")]
struct Scheduled {
    display_name: String,
    #[rest(shared)]
    labels: Option<Tags>,
    #[rest(tag = "kind")]
    schedule: Option<Schedule>,
    id: Computed<String>,
}

#[derive(Object)]
enum Schedule {
    Every(Every),
    Cron(Cron),
}

#[derive(Object)]
struct Every {
    minutes: u32,
}

#[derive(Object)]
struct Cron {
    line: String,
    zone: Option<String>,
}

/// This and the next are two halves of one object.
#[resource("sim_left")]
#[rest(provider = Sim, path = "/settings", singleton, update = overlay)]
struct Left {
    display_name: String,
}

#[resource("sim_right")]
#[rest(provider = Sim, path = "/settings", singleton, update = overlay)]
struct Right {
    note: Option<String>,
}
