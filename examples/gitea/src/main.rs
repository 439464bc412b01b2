//! A Terraform provider for Gitea.

mod access;
mod accounts;
mod actions;
mod attachments;
mod code;
mod credentials;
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
        accounts::TeamMembers,
        credentials::PublicKey,
        credentials::GpgKey,
        credentials::Token,
        credentials::Application,
        code::File,
        code::Branch,
        code::GitHook,
        repository::Fork,
        repository::Repository,
        access::Collaborator,
        access::BranchProtection,
        access::DeployKey,
        issues::Label,
        issues::Milestone,
        issues::Issue,
        issues::Comment,
        attachments::OfIssue,
        attachments::OfComment,
        webhook::Webhook,
        actions::Secret,
        actions::Variable,
        actions::OrganizationSecret,
        actions::OrganizationVariable,
        actions::UserSecret,
        actions::UserVariable,
        actions::DisabledWorkflow,
    ),
    data_sources(Version),
    ephemerals(actions::RunnerToken),
    actions(actions::Dispatch)
)]
#[rest(clear = zero)]
struct Gitea {
    /// The server's address, such as `https://git.example.com`.
    #[tf(env = "GITEA_URL")]
    url: String,
    /// An access token. Making users and repositories needs an administrator's.
    #[tf(env = "GITEA_TOKEN")]
    token: Option<Sensitive<String>>,
    /// To sign in with a password instead, which `gitea_token` needs.
    #[tf(env = "GITEA_USERNAME")]
    username: Option<String>,
    /// That password.
    #[tf(env = "GITEA_PASSWORD")]
    password: Option<Sensitive<String>>,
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
        client = match (&self.username, &self.password, &self.token) {
            (Some(user), Some(password), _) => client.basic(user, password.expose()),
            (None, _, Some(token)) => client.bearer(token.expose()),
            _ => return Err("Give a `token`, or a `username` and its `password`.".into()),
        };
        client.build()
    }
}

/// The server's release.
#[data_source("gitea_version")]
#[rest(path = "/version")]
struct Version {
    /// Such as `1.25.5`.
    version: Computed<String>,
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Gitea>()
}
