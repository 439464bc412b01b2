//! Users, and the organizations and teams that they are in.

use std::collections::BTreeMap;
use tfsdk::prelude::*;

/// A person who signs in with a password of this server's. Destroying one fails while they own a
/// repository or belong to an organization.
#[resource("gitea_user", subcategory = "Accounts")]
#[rest(
    path = "/admin/users/{username}",
    read(path = "/users/{username}"),
    // Gitea refuses any update that lacks a login name.
    update(merge, body(login_name = username)),
    data_source,
    list
)]
pub(crate) struct User {
    /// The name to sign in with.
    username: String,
    /// Their main address.
    email: String,
    /// Set when the user is made, and again whenever it changes here.
    #[tf(unreadable)]
    password: Sensitive<String>,
    /// Whether they must choose another password when they first sign in.
    #[tf(default, unreadable)]
    must_change_password: bool,
    /// The name that others see.
    full_name: Option<String>,
    /// Who can see the profile.
    #[tf(default = "public")]
    visibility: Visibility,
    /// Whether they see only what they are given access to.
    #[tf(default)]
    restricted: bool,
    /// Whether they administer the server.
    #[tf(default)]
    #[rest(update_only, read = "is_admin")]
    admin: bool,
    /// Whether they are locked out.
    #[tf(default)]
    #[rest(update_only)]
    prohibit_login: bool,
    /// Gitea's number for them.
    id: Computed<u64>,
}

#[derive(FieldType)]
enum Visibility {
    Public,
    Limited,
    Private,
}

/// A group that owns repositories. Destroying one fails while it still has any.
#[resource("gitea_organization", subcategory = "Accounts")]
#[rest(path = "/orgs/{name}", data_source, list)]
pub(crate) struct Organization {
    /// Its name in addresses.
    #[rest(name = "username")]
    name: String,
    /// The name that people see.
    full_name: Option<String>,
    /// What it is for.
    description: Option<String>,
    /// Its home page.
    website: Option<String>,
    /// Where it is.
    location: Option<String>,
    /// Who can see it: anyone, those who are signed in, or its members.
    #[tf(default = "public")]
    visibility: Visibility,
    /// Whether a repository's administrators may give teams access to it.
    #[tf(default)]
    repo_admin_change_team_access: bool,
    /// Gitea's number for it.
    id: Computed<u64>,
}

/// Members of an organization who share their access to its repositories.
#[resource("gitea_team", subcategory = "Accounts")]
#[rest(
    path = "/teams/{id}",
    create(path = "/orgs/{organization}/teams"),
    // Without a permission, Gitea ignores `includes_all_repositories`. `units` takes its place.
    update(body(permission = "read")),
    data_source,
    list
)]
pub(crate) struct Team {
    /// The name of its organization.
    #[rest(read = "organization.username")]
    organization: String,
    /// Unique within the organization.
    name: String,
    /// What it is for.
    description: Option<String>,
    /// Its access to each part of a repository, such as `"repo.code" = "write"`.
    #[tf(length(min = 1))]
    #[rest(name = "units_map")]
    units: BTreeMap<String, UnitAccess>,
    /// Whether it has that access to every repository of the organization, later ones too.
    #[tf(default)]
    includes_all_repositories: bool,
    /// Whether its members may make repositories in the organization.
    #[tf(default)]
    can_create_org_repo: bool,
    /// Gitea's number for it.
    id: Computed<u64>,
}

#[derive(FieldType)]
enum UnitAccess {
    Read,
    Write,
}

/// A user's place in a team, which makes them a member of its organization too.
#[resource("gitea_team_member", subcategory = "Accounts", never_updated)]
#[rest(path = "/teams/{team_id}/members/{username}", create(method = PUT), list)]
pub(crate) struct TeamMember {
    /// The team's `id`.
    team_id: u64,
    /// The user's name.
    username: String,
}

/// All the members of a team. Do not use it beside `gitea_team_member`.
#[resource("gitea_team_members", subcategory = "Accounts")]
#[rest(path = "/teams/{team_id}", singleton)]
pub(crate) struct TeamMembers {
    /// The team's `id`.
    #[rest(name = "id")]
    team_id: u64,
    /// The users' names.
    #[tf(ignore(case))]
    #[rest(at = "/teams/{team_id}/members/{members}", read = "login")]
    members: Set<String>,
}
