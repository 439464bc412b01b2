//! The macros, documented here so that their examples compile.

/// Makes a struct, or an enum with data, a nested attribute or block.
///
/// Every other derive on a struct includes this one, so what follows holds for resources and
/// providers too. Doc comments become descriptions.
///
/// ```
/// use tfsdk::prelude::*;
///
/// /// Lets traffic in.
/// #[derive(Object)]
/// struct Rule {
///     #[tf(key, pattern = "^[a-z]+$")]
///     name: String,
///     #[tf(default = 443, range(min = 1))]
///     port: u16,
///     #[tf(flatten)]
///     peer: Peer,
///     #[tf(stable)]
///     id: Computed<String>,
/// }
///
/// /// Exactly one of `address` and `group`.
/// #[derive(Object)]
/// enum Peer {
///     Address(Parsed<std::net::IpAddr>),
///     Group(String),
/// }
/// ```
///
/// An *argument* is an attribute that users can set, and a *computed* one is set by the provider. To
/// *replace* a resource is to delete it and create it again.
///
/// # Field types
///
/// | Rust | Terraform |
/// |---|---|
/// | `T`, `Option<T>` | required, optional |
/// | [`Computed<T>`](crate::Computed), `Computed<Option<T>>` | set by the provider |
/// | [`Sensitive<T>`](crate::Sensitive) | hidden in output |
/// | [`WriteOnly<T>`](crate::WriteOnly), `WriteOnly<Option<T>>` | given at apply, never stored |
/// | `String`, `PathBuf`, [`ByteString`](crate::ByteString) | string |
/// | `bool` | bool |
/// | integers, floats, [`Number`](crate::Number) | number |
/// | [`Parsed<T>`](crate::Parsed), [`Json<T>`](crate::Json), `Duration`, `SystemTime` | validated string |
/// | `Vec`; [`Set`](crate::Set), `BTreeSet`, `HashSet`; `BTreeMap`, `HashMap`; tuples | list; set; map; tuple |
/// | [`Dynamic`](crate::Dynamic) | any type |
/// | a type that derives `Object` or [`derive@FieldType`] | as it says |
///
/// # Field options: `#[tf(…)]`
///
/// | Option | Effect |
/// |---|---|
/// | `default = expr`, `default` | Optional, with this value or `Default::default()`. A string literal is read as the user's text would be; anything else is an expression of the type inside any wrappers |
/// | `required` | On an `Option`: users must set it, but it is `None` where the state lacks it, as after an import |
/// | `optional` | On a `Computed`: users may set it, and otherwise the provider does |
/// | `stable` | On a `Computed`: an update keeps its value, so plans do not show it as "known after apply". A top-level `id` is so unless it has `stable = false` |
/// | `replace` | A change replaces the resource, and so does a value that is unknown at plan. Implies `stable`. For elements, see [below](#lists-and-sets-of-objects) |
/// | `identity` | Part of the resource's identity. Implies `replace`, unless the resource has `identity(mutable)` |
/// | `key` | Identifies an element of a list or set, and must be unique among them. See [below](#lists-and-sets-of-objects) |
/// | `unreadable` | For a value that the API never returns, such as a password: the stored value stays, whatever `read` gives. After an import `update` sends the configured value; a default, or a value that would replace the object, is only stored |
/// | `in_list`, `in_set` | On a `block` of type `T` or `Option<T>`: Terraform sees a list or set of at most one, as with `MaxItems: 1` in Go's SDKv2. Its handle in `fields()` is that of a list or set too |
/// | `plain` | Declares its objects as a plain object type, whose fields have no options of their own, and not as a nested attribute. Users can write a list or set of them as blocks too |
/// | `ignore(case, whitespace, prefix = "#", suffix = ".", order = ",", units, below = second)` | On text: these differences are no change |
/// | `unordered` | On a `Vec`: the same elements in another order are no change |
/// | `sensitive` | Hidden in output, without the wrapper. Text with an `alias` is so unless it has `sensitive = false` |
/// | `block` | Users write `name { … }`, with no `=`. An `Option` allows one block, and a `Vec`, `Set` or map many. A bare `T` must be written if it has a required argument. If it has none it is a *group* block, on which upjet, tfplugindocs and terraform-ls fail: for them write `Option<T>` |
/// | `flatten` | Puts another `Object`'s attributes directly in this one. `replace`, `stable` and `sensitive` beside it apply to all of them. For an enum, see [below](#one-argument-out-of-several) |
/// | `serde` | Derives the attribute from a type with `JsonSchema`, `Serialize` and `Deserialize` |
/// | `private` | Stored with the resource, but no attribute: users do not see it. Needs `Serialize`, `Deserialize` and `Default`. Under Pulumi, and when an object whose create failed is replaced, `delete` does not get it: keep what `delete` needs in a `stable` attribute |
/// | `rename = "name"` | The name in Terraform |
/// | `renamed_from = "old"`, `renamed_from = ["older", "old"]` | State that has an old name opens under the new one. Each name adds 1000 to the schema version: if you remove one, add that to `version` |
/// | `alias = "old"`, `alias = ["a", "b"]` | Configurations may write or refer to this name instead, and are warned that it is deprecated. Not for a block |
/// | `deprecated = "advice"` | Warns whoever sets it |
/// | `env = "NAME"`, `env = ["A", "B"]` | On a provider: falls back to this environment variable, or to the first that is set and not empty |
/// | `range(min = 1, max = 9)` | Bounds a number, or each element |
/// | `length(min = 1, max = 9)` | Bounds the count of characters, elements or blocks |
/// | `pattern = "regex"` | The string, or each element, must contain a match. Classes such as `\w` are ASCII |
/// | `one_of("a", "b")` | The only values allowed, for it or each element |
/// | `validate = path` | Calls `fn(&T) -> Result<()>` on the known value, with its defaults |
/// | `conflicts_with(a, b)`, `requires(a, b)` | If it is set, these fields must not be, or must be |
///
/// # Options on the type: `#[tf(…)]`
///
/// | Option | Effect |
/// |---|---|
/// | `exactly_one_of(a, b)`, `at_most_one_of(a, b)`, `at_least_one_of(a, b)` | Counts the fields that are set. A flattened field stands for its attributes |
/// | `deprecated = "advice"` | Warns whoever uses the resource, data source or provider |
/// | `depth = 3` | Lets the type contain itself, in a collection or an `Option<Box<_>>`, to this many levels. The last level lacks the fields that lead deeper. Write the type's name there, not `Self` |
/// | `validate` | On a generic type, says that it implements [`Validate`](crate::Validate), for all the parameters that its bounds allow |
/// | `crate = path` | Where `tfsdk` is, if it is renamed or re-exported |
///
/// For any other check, implement [`Validate`](crate::Validate).
///
/// # One argument out of several
///
/// To let users choose between arguments, flatten an enum. `Rule` above takes `address = "10.0.0.1"`
/// or `group = "web"`, and refuses both together.
///
/// | The field | Users must set | Handlers get |
/// |---|---|---|
/// | `#[tf(flatten)] Peer` | Exactly one | That variant |
/// | `#[tf(flatten)] Option<Peer>` | One, or none | `None` if they set none |
/// | `#[tf(flatten, required)] Option<Peer>` | Exactly one | `None` if the state has none, as after an import that cannot tell which |
///
/// # Lists and sets of objects
///
/// In a `Vec<Rule>`, the `key` says that the rule named `web` is still the same rule after the user
/// has changed its port, so it keeps its `stable` id. With no key, an edited element cannot be told
/// from a new one, and its id is "known after apply".
///
/// `replace` on a field of an element replaces the whole resource. That happens when the field is
/// edited, and also when an element that has a value for it is added or removed. For a removal,
/// `Computed` fields do not count.
pub use tfsdk_macros::Object;

/// Makes an enum without data, a newtype, or a type that parses from a string usable as a field.
///
/// ```
/// use tfsdk::prelude::*;
///
/// /// `"read_only"` or `"rw"`.
/// #[derive(FieldType)]
/// #[tf(display, from_str)]
/// enum Access {
///     ReadOnly,
///     #[tf(rename = "rw")]
///     ReadWrite,
/// }
///
/// #[derive(FieldType)]
/// #[tf(length(max = 253), equal = Self::same_host)]
/// struct Host(String);
///
/// impl Host {
///     fn same_host(&self, other: &Self) -> bool {
///         self.0.eq_ignore_ascii_case(&other.0)
///     }
/// }
///
/// assert_eq!(Access::ReadWrite.to_string(), "rw");
/// assert!(matches!("read_only".parse(), Ok(Access::ReadOnly)));
/// assert!("ReadOnly".parse::<Access>().is_err());
/// ```
///
/// # Options: `#[tf(…)]`
///
/// | Option | On | Effect |
/// |---|---|---|
/// | `parsed` | any type | A string, through `FromStr` and `Display`, like [`Parsed`](crate::Parsed) |
/// | `equal = path` | any type | Says when two values mean the same, with a `fn(&Self, &Self) -> bool`. Going from one to the other then plans no change, whether the user or the API did it |
/// | `warn = path` | any type | Warns of a valid value wherever it is configured, with a `fn(&Self, &value::Path) -> Option<Error>` that also gets the argument's path |
/// | `format = "text"` | any type | Says in the docs what a value looks like |
/// | `range`, `length`, `pattern`, `one_of`, `validate`, `sensitive` | a newtype | As on a field, wherever the type is used |
/// | `rename_all = "style"` | an enum | `snake_case` (default), `kebab-case`, `lowercase`, `UPPERCASE`, `SCREAMING_SNAKE_CASE` or `PascalCase` |
/// | `display`, `from_str` | an enum | Implements `Display`, or `FromStr`, with the strings that users write |
/// | `rename = "text"` | a variant | The string that users write for it |
/// | `crate = path` | any type | Where `tfsdk` is |
pub use tfsdk_macros::FieldType;

/// Makes a struct a provider, whose fields are the arguments of the `provider` block. Implement
/// [`Configure`](crate::Configure) beside it. For fields, see [`derive@Object`].
///
/// ```
/// use tfsdk::prelude::*;
///
/// /// Manages Acme DNS.
/// #[derive(Provider)]
/// #[provider("acme", source = "acme/acme")]
/// struct Acme {
///     #[tf(env = "ACME_TOKEN")]
///     token: Sensitive<String>,
/// }
/// # impl Configure for Acme { type Client = (); async fn configure(self, _: &ConfigureContext) -> Result<()> { Ok(()) } }
/// ```
///
/// # Options: `#[provider("name", …)]`
///
/// | Option | Effect |
/// |---|---|
/// | `source = "namespace/name"` | Its address, perhaps with a host first. Required |
/// | `resources(…)`, `data_sources(…)`, `ephemerals(…)`, `actions(…)`, `lists(…)` | The types that it serves |
/// | `functions(…)` | Its [`#[function]`](macro@function)s, each by the path of its definition, not through a `use` |
/// | `meta = Type` | An `Object` for modules' `provider_meta` blocks |
/// | `register = path` | Calls `fn(&mut Registry<Self>)` to add more at run time |
/// | `version = "1.2.0"` | Its release; by default the crate's version |
/// | `protocol = 5` or `6` | Speaks only this protocol |
/// | `fallback = "go/terraform-provider-name"` | Another provider's binary serves every type that is not registered. The path is absolute or starts at the crate's folder. Needs the `fallback` feature |
pub use tfsdk_macros::Provider;

/// Makes a struct a managed resource. Implement [`Lifecycle`](crate::Lifecycle) beside it, and
/// perhaps [`Import`](crate::Import) and [`ImportByIdentity`](crate::ImportByIdentity). For fields,
/// see [`derive@Object`].
///
/// ```
/// use tfsdk::prelude::*;
///
/// #[derive(Resource)]
/// #[resource("acme_zone", timeouts(create = "5m"), upgrades(ZoneV0))]
/// struct Zone {
///     names: Vec<String>,
/// }
///
/// #[derive(serde::Deserialize)]
/// struct ZoneV0 {
///     name: String,
/// }
///
/// impl From<ZoneV0> for Zone {
///     fn from(old: ZoneV0) -> Self {
///         Self { names: vec![old.name] }
///     }
/// }
/// ```
///
/// # Options: `#[resource("name", …)]`
///
/// | Option | Effect |
/// |---|---|
/// | `timeouts`, `timeouts(create = "5m", read = …, update = …, delete = …)` | Adds a `timeouts` block. Each limit is 20 minutes unless given |
/// | `timeouts(only(create, delete), …)` | The block has only these arguments, and the other operations no limit. With `default = "10m"` it also has `default`, which limits the others |
/// | `sdkv2`, `sdkv2(same_flags)` | Go's SDKv2 may have written its state: see [`ResourceOptions::sdkv2`](crate::ResourceOptions::sdkv2) |
/// | `never_updated` | There is no `update`: every argument is `replace`, and every computed value `stable` |
/// | `subcategory = "Databases"` | Groups its page in the registry's sidebar |
/// | `upgrades(V0, V1)` | Serde structs for earlier state, oldest first. Each converts to the next, and the last to this type, by `From` or `TryFrom` |
/// | `version = 3` | The schema version; by default the number of `upgrades` |
/// | `identity(upgrades(…), version = …)` | The same for the identity, ending in `ImportByIdentity::Identity` |
/// | `identity(from = path)` | For an identity with fields that are no attributes, such as an account: a `fn(&Self) -> Option<I>` returns it as a struct |
/// | `identity(as_id)` | Users can import by an identity of one string, which `Import::import` gets as the ID |
/// | `identity(mutable)` | An update may change the identity. Its fields then replace the resource only if marked `replace`; computed ones stay stable |
/// | `moved_from(Other)` | Allows `moved` from another resource of this provider, by `From` or `TryFrom` |
/// | `moved_from("type", state = Old, provider = "namespace/name", version = 0)` | Allows `moved` from any type, whose state reads as the serde struct `Old`. The default is this provider, version 0 |
pub use tfsdk_macros::Resource;

/// Makes a struct a data source, named by `#[data_source("name")]`. Implement
/// [`Lookup`](crate::Lookup) beside it. For fields, see [`derive@Object`].
///
/// # Options: `#[data_source("name", …)]`
///
/// | Option | Effect |
/// |---|---|
/// | `timeouts`, `timeouts(read = "5m")` | Adds a `timeouts` block with `read`, which is 20 minutes unless given |
/// | `subcategory = "Databases"` | Groups its page in the registry's sidebar |
pub use tfsdk_macros::DataSource;

/// Makes a struct an ephemeral resource, named by `#[ephemeral("name")]`. Implement
/// [`Open`](crate::Open) beside it. For fields, see [`derive@Object`].
///
/// Its one option, `subcategory = "Databases"`, groups its page in the registry's sidebar.
pub use tfsdk_macros::Ephemeral;

/// Makes a struct an action, named by `#[action("name")]`. Implement [`Invoke`](crate::Invoke)
/// beside it. For fields, see [`derive@Object`].
///
/// Its one option, `subcategory = "Databases"`, groups its page in the registry's sidebar.
pub use tfsdk_macros::Action;

/// [`derive@Provider`], without having to write the derive.
pub use tfsdk_macros::provider;

/// [`derive@Resource`], without having to write the derive.
pub use tfsdk_macros::resource;

/// [`derive@DataSource`], without having to write the derive.
pub use tfsdk_macros::data_source;

/// [`derive@Ephemeral`], without having to write the derive.
pub use tfsdk_macros::ephemeral;

/// [`derive@Action`], without having to write the derive.
pub use tfsdk_macros::action;

/// Makes an ordinary, pure `fn` a provider function. Needs Terraform 1.8 or OpenTofu 1.7.
///
/// Parameters and the result may be of any field type. `Option<T>` allows null, and a last
/// [`Variadic<T>`](crate::Variadic) takes the remaining arguments. Parameters may have doc comments.
///
/// ```
/// use tfsdk::prelude::*;
///
/// /// Joins labels into a host name.
/// #[function]
/// fn host(
///     /// The labels, leftmost first.
///     labels: Variadic<String>,
/// ) -> Result<String> {
///     match labels.iter().position(String::is_empty) {
///         Some(index) => Err(Error::new("a label cannot be empty").at_argument(index)),
///         None => Ok(labels.join(".")),
///     }
/// }
/// ```
///
/// # Options: `#[function(…)]`
///
/// | Option | Effect |
/// |---|---|
/// | `"name"` | Its name in Terraform; by default the `fn`'s |
/// | `deprecated = "advice"` | Marks it as deprecated |
/// | `subcategory = "Databases"` | Groups its page in the registry's sidebar |
/// | `crate = path` | Where `tfsdk` is |
pub use tfsdk_macros::function;

/// The [`Function`](crate::Function) that `#[function]` has made of the `fn` at this path, for
/// [`Registry::function`](crate::Registry::function).
pub use tfsdk_macros::function_of;
