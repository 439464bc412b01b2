use crate::Gate;
use reqwest::{Method, StatusCode, Url};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::time::Duration;
use tfsdk::prelude::*;

pub struct Client {
    pub http: reqwest::Client,
    pub endpoint: Url,
    pub token: Sensitive<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Firewall {
    pub id: String,
    pub name: String,
    pub region: Option<String>,
    pub rules: Vec<Rule>,
    pub revision: u64,
    pub ready: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Rule {
    pub id: Option<String>,
    pub name: String,
    pub port: u16,
    pub allow: bool,
}

#[derive(Deserialize)]
pub struct Page {
    pub items: Vec<Firewall>,
    pub next_page: Option<u32>,
}

/// Sends a request until it gets through. A 404 is `None`.
async fn send<T: DeserializeOwned>(
    cx: &Context<Gate>,
    method: Method,
    url: Url,
    body: Option<&Firewall>,
) -> Result<Option<T>> {
    let Client { http, token, .. } = cx.client();
    cx.retry(async || {
        let request = http
            .request(method.clone(), url.clone())
            .bearer_auth(token.expose());
        let response = request.json(&body).send().await?;
        let status = response.status();
        let wait = response
            .headers()
            .get("retry-after")
            .and_then(|it| it.to_str().ok()?.parse().ok());
        let error = match status {
            StatusCode::NOT_FOUND => return Ok(None),
            _ if status.is_success() => return Ok(Some(response.json().await?)),
            _ => Error::from(format!(
                "Gate answered {status}: {}",
                response.text().await?
            )),
        };
        Err(match status {
            StatusCode::TOO_MANY_REQUESTS => {
                error.retry_after(Duration::from_secs(wait.unwrap_or(1)))
            }
            // A failed POST may still have created something, so it is not repeated.
            _ if status.is_server_error() && method != Method::POST => error.retryable(),
            _ => error,
        })
    })
    .await
}

fn url(cx: &Context<Gate>, id: Option<&str>) -> Result<Url> {
    let mut url = cx.client().endpoint.clone();
    url.path_segments_mut()
        .map_err(|()| "the endpoint is not an HTTP URL")?
        .pop_if_empty()
        .push("firewalls")
        .extend(id);
    Ok(url)
}

pub async fn create(cx: &Context<Gate>, firewall: &Firewall) -> Result<Firewall> {
    Ok(send(cx, Method::POST, url(cx, None)?, Some(firewall))
        .await?
        .ok_or("the endpoint is not Gate")?)
}

pub async fn get(cx: &Context<Gate>, id: &str) -> Result<Option<Firewall>> {
    send(cx, Method::GET, url(cx, Some(id))?, None).await
}

pub async fn update(cx: &Context<Gate>, id: &str, firewall: &Firewall) -> Result<Firewall> {
    Ok(send(cx, Method::PUT, url(cx, Some(id))?, Some(firewall))
        .await?
        .ok_or("the firewall is gone")?)
}

pub async fn delete(cx: &Context<Gate>, id: &str) -> Result<()> {
    send::<bool>(cx, Method::DELETE, url(cx, Some(id))?, None)
        .await
        .map(drop)
}

pub async fn page(cx: &Context<Gate>, number: u32) -> Result<Page> {
    let url = url(cx, None)?.join(&format!("?page={number}"))?;
    Ok(send(cx, Method::GET, url, None)
        .await?
        .ok_or("the endpoint is not Gate")?)
}
