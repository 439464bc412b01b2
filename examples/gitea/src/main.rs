//! A Terraform provider for Gitea.

mod access;
mod accounts;
mod actions;
mod issues;
mod repository;
mod webhook;

use tfsdk::prelude::*;
use tfsdk_rest::{Client, Paging};

/// Manages the users, organizations and repositories of a Gitea server.
#[provider(
    "gitea",
    source = "example/gitea",
    resources(
        accounts::User,
        accounts::Organization,
        accounts::Team,
        accounts::TeamMember,
        repository::Repository,
        access::Collaborator,
        access::BranchProtection,
        access::DeployKey,
        issues::Label,
        issues::Milestone,
        webhook::Webhook,
        actions::Secret,
        actions::Variable,
    )
)]
#[rest(clear = zero)]
struct Gitea {
    /// The server's address, such as `https://git.example.com`.
    #[tf(env = "GITEA_URL")]
    url: String,
    /// An access token. Making users and repositories needs an administrator's.
    #[tf(env = "GITEA_TOKEN")]
    token: Sensitive<String>,
    /// A certificate authority to trust beside the system's, in PEM.
    #[tf(env = "GITEA_CA_CERTIFICATE")]
    ca_certificate: Option<String>,
    /// Whether a refresh lists a repository's labels, and does not ask for each by itself.
    #[tf(default = true)]
    batch_reads: bool,
}

impl Configure for Gitea {
    type Client = Client;

    async fn configure(self, cx: &ConfigureContext) -> Result<Client> {
        let server = self.url.trim().trim_end_matches('/');
        let mut client = Client::builder(format!("{server}/api/v1"))
            .bearer(self.token.expose())
            .user_agent(format!(
                "terraform-provider-gitea/{} Terraform/{}",
                Self::VERSION,
                cx.host().version()
            ))
            .batch_reads(self.batch_reads)
            .paging(Paging::page("page").size("limit", 50));
        if let Some(pem) = self.ca_certificate {
            client = client.certificate_authority(pem);
        }
        client.build()
    }
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Gitea>()
}
