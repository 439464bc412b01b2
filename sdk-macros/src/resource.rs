//! The options of `#[resource(…)]`.

use crate::errors::Errors;
use crate::options::Options;
use crate::private::PRIVATE;
use crate::timeouts::Timeouts;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, LitStr, Path};

pub(crate) struct ResourceOptions {
    state: History,
    identity: Identity,
    timeouts: Option<Timeouts>,
    moved_from: Vec<MovedFrom>,
    pub(crate) never_updated: Option<Ident>,
    pub(crate) subcategory: Option<Expr>,
    sdkv2: Option<TokenStream>,
}

impl ResourceOptions {
    pub(crate) fn parse(options: &mut Options<'_>) -> Self {
        Self {
            state: History::parse(options),
            identity: Identity::parse(options),
            timeouts: Timeouts::parse(options),
            moved_from: MovedFrom::parse_all(options),
            never_updated: options.flag("never_updated"),
            subcategory: options.value("subcategory"),
            sdkv2: sdkv2_call(options),
        }
    }

    pub(crate) fn check(&self, errors: &Errors) {
        if let (Some(_), Some(mutable)) = (&self.never_updated, &self.identity.mutable) {
            let message =
                "only an update can change an identity; remove `mutable` or `never_updated`";
            errors.at(mutable, message);
        }
    }

    /// The items of the `Resource` impl.
    pub(crate) fn expand(&self) -> TokenStream {
        let mut calls = Vec::new();
        calls.extend(self.state.version_call("version"));
        calls.extend(self.state.upgrades_call("upgrades"));
        calls.extend(self.identity.calls());
        if let Some(timeouts) = &self.timeouts {
            calls.extend(timeouts.calls());
        }
        calls.extend(self.moved_from.iter().map(MovedFrom::call));
        if self.never_updated.is_some() {
            calls.push(quote!(never_updated()));
        }
        calls.extend(self.sdkv2.clone());
        if let Some(name) = &self.subcategory {
            calls.push(quote!(subcategory(#name)));
        }
        quote! {
            fn options(options: &mut __tfsdk::ResourceOptions<Self>) {
                #(options.#calls;)*
                #PRIVATE::Probe::<Self>::import(options);
                #PRIVATE::Probe::<Self>::import_by_identity(options);
            }
        }
    }
}

fn sdkv2_call(options: &mut Options<'_>) -> Option<TokenStream> {
    let mut given = options.group("sdkv2")?.options;
    let same_flags = given.flag("same_flags");
    given.finish();
    Some(match same_flags {
        Some(_) => quote!(sdkv2(__tfsdk::StoredZeros::Erased)),
        None => quote!(sdkv2(__tfsdk::StoredZeros::Kept)),
    })
}

/// The version of a resource's state or identity, and its earlier forms.
#[derive(Default)]
struct History {
    version: Option<Expr>,
    /// Oldest first.
    upgrades: Vec<Path>,
}

impl History {
    fn parse(options: &mut Options<'_>) -> Self {
        Self {
            version: options.value("version"),
            upgrades: options.list("upgrades"),
        }
    }

    fn version_call(&self, method: &str) -> Option<TokenStream> {
        let version = self.version.as_ref()?;
        let method = format_ident!("{method}");
        Some(quote!(#method(#version)))
    }

    fn upgrades_call(&self, method: &str) -> Option<TokenStream> {
        let oldest = self.upgrades.first()?;
        let later = &self.upgrades[1..];
        // The newest form is the one that must convert to the resource.
        let method = Ident::new(method, self.upgrades.last()?.span());
        let start = quote_spanned!(oldest.span()=> __tfsdk::Upgrades::<#oldest>::starting_with());
        Some(quote!(#method(#start #(.then::<#later>())*)))
    }
}

/// The options in `identity(…)`.
#[derive(Default)]
struct Identity {
    history: History,
    mutable: Option<Ident>,
    from: Option<Path>,
    as_id: Option<Ident>,
}

impl Identity {
    fn parse(options: &mut Options<'_>) -> Self {
        let Some(mut group) = options.group("identity") else {
            return Self::default();
        };
        let identity = Self {
            history: History::parse(&mut group.options),
            mutable: group.options.flag("mutable"),
            from: group.options.value("from"),
            as_id: group.options.flag("as_id"),
        };
        group.options.finish();
        identity
    }

    fn calls(&self) -> Vec<TokenStream> {
        let mut calls = Vec::new();
        calls.extend(self.history.version_call("identity_version"));
        calls.extend(self.history.upgrades_call("identity_upgrades"));
        calls.extend(
            self.from
                .as_ref()
                .map(|function| quote!(identity_from(#function))),
        );
        if self.mutable.is_some() {
            calls.push(quote!(mutable_identity()));
        }
        if let Some(option) = &self.as_id {
            calls.push(quote_spanned!(option.span()=> identity_as_id()));
        }
        calls
    }
}

enum MovedFrom {
    /// `moved_from(OtherResource)`
    Resource(Path),
    /// `moved_from("type_name", state = SerdeStruct)`
    State(Box<MovedState>),
}

struct MovedState {
    type_name: LitStr,
    state: Path,
    provider: Option<LitStr>,
    version: Option<Expr>,
}

impl MovedFrom {
    fn parse_all(options: &mut Options<'_>) -> Vec<Self> {
        let errors = options.errors;
        options
            .all("moved_from")
            .into_iter()
            .filter_map(|entry| Self::parse(entry.contents(errors), errors))
            .collect()
    }

    fn parse(source: TokenStream, errors: &Errors) -> Option<Self> {
        if let Ok(resource) = syn::parse2(source.clone()) {
            return Some(Self::Resource(resource));
        }
        let options = Options::parse([source.clone()], errors);
        let Some(state) = MovedState::parse(options) else {
            let message = "write `moved_from(OtherResource)` \
                           or `moved_from(\"type_name\", state = SerdeStruct)`";
            errors.at(source, message);
            return None;
        };
        Some(Self::State(Box::new(state)))
    }

    fn call(&self) -> TokenStream {
        match self {
            Self::Resource(resource) => quote_spanned!(resource.span()=> moved_from::<#resource>()),
            Self::State(state) => state.call(),
        }
    }
}

impl MovedState {
    fn parse(mut options: Options<'_>) -> Option<Self> {
        let type_name = options.name();
        let state = options.value("state");
        let provider = options.value("provider");
        let version = options.value("version");
        options.finish();
        Some(Self {
            type_name: type_name?,
            state: state?,
            provider,
            version,
        })
    }

    fn call(&self) -> TokenStream {
        let type_name = &self.type_name;
        let state = &self.state;
        let provider = match &self.provider {
            Some(provider) => quote!(::core::option::Option::Some(#provider)),
            None => quote!(::core::option::Option::None),
        };
        let version = match &self.version {
            Some(version) => quote!(#version),
            None => quote!(0),
        };
        quote_spanned! {state.span()=>
            moved_from_state::<#state>(#provider, #type_name, #version)
        }
    }
}
